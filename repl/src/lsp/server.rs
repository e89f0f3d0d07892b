//! The server's loop: messages first, and checking whenever none waits.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, Instant};

use holm_goal::Settings;
use holm_lang::document::Importer;
use holm_lang::store::Store;
use holm_logic::interrupt;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use super::buffer::Buffer;
use super::features;
use crate::batch::watch::contain;
use crate::batch::{Limits, memory};
use crate::check;

/// How often a long check shows what it has found so far.
const PUBLISHING_INTERVAL: Duration = Duration::from_millis(300);

pub struct Server {
    settings: Settings,
    store: Arc<Store>,
    send: Box<dyn Fn(Message)>,
    /// By URI.
    buffers: BTreeMap<String, Buffer>,
    /// The buffers whose latest diagnostics the editor lacks.
    unpublished: BTreeSet<String>,
    published_at: Instant,
}

fn path_of(uri: &str) -> PathBuf {
    percent_decode_str(uri.strip_prefix("file://").unwrap_or(uri))
        .decode_utf8_lossy()
        .into_owned()
        .into()
}

pub fn uri_of(path: &Path) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    format!("file://{}", utf8_percent_encode(&path.to_string_lossy(), ESCAPED))
}

impl Server {
    pub fn new(limits: &Limits, send: impl Fn(Message) + 'static) -> Self {
        let settings = check::settings(limits);
        let store = Arc::new(check::cache(&settings, false));
        let (buffers, unpublished) = Default::default();
        Self {
            settings,
            store,
            send: Box::new(send),
            buffers,
            unpublished,
            published_at: Instant::now(),
        }
    }

    /// Serves until the editor leaves, and returns whether it asked for a shutdown first.
    pub fn serve(mut self, inbox: &Receiver<Message>) -> bool {
        let mut is_shut_down = false;
        loop {
            let message = match inbox.try_recv() {
                Err(TryRecvError::Empty) if !self.unpublished.is_empty() && !is_shut_down => {
                    self.check_one();
                    continue;
                }
                Err(TryRecvError::Empty) => inbox.recv().ok(),
                message => message.ok(),
            };
            match message {
                Some(Message::Request(request)) => {
                    is_shut_down |= request.method == "shutdown";
                    let response = self.answer(request);
                    (self.send)(response.into());
                }
                Some(Message::Notification(Notification { method, params }))
                    if method != "exit" =>
                {
                    self.notice(&method, &params)
                }
                Some(Message::Response(_)) => {}
                _ => return is_shut_down,
            }
        }
    }

    fn importer(&self) -> Importer {
        Importer::with_store(self.settings.clone(), Some(self.store.clone()))
    }

    fn check_one(&mut self) {
        let Some(uri) = self.unpublished.first().cloned() else { return };
        let Some(buffer) = self.buffers.get_mut(&uri) else { return self.publish(&uri, true) };
        buffer.advance();
        let is_final = buffer.is_checked();
        if is_final || self.published_at.elapsed() > PUBLISHING_INTERVAL {
            self.publish(&uri, is_final);
        }
    }

    fn publish(&mut self, uri: &str, is_final: bool) {
        let params = match self.buffers.get(uri) {
            Some(buffer) => {
                json!({ "uri": uri, "version": buffer.version, "diagnostics": buffer.diagnostics() })
            }
            None => json!({ "uri": uri, "diagnostics": [] }),
        };
        (self.send)(Notification::new("textDocument/publishDiagnostics".into(), params).into());
        self.published_at = Instant::now();
        if is_final {
            self.unpublished.remove(uri);
        }
    }

    fn notice(&mut self, method: &str, params: &Value) {
        let (document, importer) = (&params["textDocument"], self.importer());
        if method == "textDocument/didChange" {
            interrupt::handle().clear();
        }
        let Some(uri) = document["uri"].as_str() else { return };
        let changed = params["contentChanges"].as_array().and_then(|changes| changes.last());
        match (method, changed.unwrap_or(document)["text"].as_str()) {
            ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => {
                let buffer = self
                    .buffers
                    .entry(uri.into())
                    .or_insert_with(|| Buffer::new(path_of(uri), &importer));
                buffer.edit(text, document["version"].clone());
                self.published_at = Instant::now();
            }
            ("textDocument/didClose", _) => drop(self.buffers.remove(uri)),
            ("textDocument/didSave", _) => {
                for (other, buffer) in self.buffers.iter_mut().filter(|(other, _)| *other != uri) {
                    buffer.restart(&importer);
                    self.unpublished.insert(other.clone());
                }
                return;
            }
            _ => return,
        }
        self.unpublished.insert(uri.into());
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let is_command =
            method == "workspace/executeCommand" && params["command"] == features::HAMMER;
        let params = if is_command { &params["arguments"][0] } else { &params };
        let feature = match method.as_str() {
            "shutdown" => return Response::new_ok(id, ()),
            "textDocument/hover" => features::hover,
            "textDocument/definition" => features::definition,
            "textDocument/completion" => features::completion,
            "textDocument/documentSymbol" => features::outline,
            "textDocument/codeAction" => features::actions,
            "holm/goals" => features::goals,
            _ if is_command => features::hammer,
            _ => {
                return Response::new_err(
                    id,
                    ErrorCode::MethodNotFound as i32,
                    format!("holm has no `{method}`"),
                );
            }
        };
        let buffer =
            params["textDocument"]["uri"].as_str().and_then(|uri| self.buffers.get_mut(uri));
        match memory::afresh(|| contain(|| feature(buffer?, params))) {
            Ok(_) if interrupt::handle().stopped().is_some() => Response::new_err(
                id,
                ErrorCode::ContentModified as i32,
                "the text has changed".into(),
            ),
            Ok(Some(result)) if is_command => {
                // The editor's own number for this request is as good as any for ours.
                (self.send)(match result.get("message") {
                    Some(message) => Notification::new(
                        "window/showMessage".into(),
                        json!({ "type": 2, "message": message }),
                    )
                    .into(),
                    None => Request::new(id.clone(), "workspace/applyEdit".into(), result).into(),
                });
                Response::new_ok(id, ())
            }
            Ok(result) => Response::new_ok(id, result),
            Err(crash) => Response::new_err(id, ErrorCode::InternalError as i32, crash),
        }
    }
}
