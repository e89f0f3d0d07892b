//! `holm lsp`: the language server, over standard input and output.

mod buffer;
mod features;
mod server;

use std::process::ExitCode;
use std::sync::mpsc;

use holm_logic::interrupt::{self, Stop};
use lsp_server::{Connection, Message};
use serde_json::json;

use crate::batch::memory::Gauge;
use crate::batch::{self, Limits};
use server::Server;

#[derive(clap::Args)]
pub struct Arguments {
    /// Talk over standard input and output, as the server always does; some editors pass this
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(Arguments { limits, .. }: Arguments) -> ExitCode {
    batch::alone(move || {
        holm_stdlib::load().map_err(|error| error.to_string())?;
        Gauge::attach(limits.memory);
        let (connection, threads) = Connection::stdio();
        let capabilities = json!({
            "textDocumentSync": { "openClose": true, "change": 1, "save": true },
            "hoverProvider": true,
            "definitionProvider": true,
            "completionProvider": { "triggerCharacters": ["."] },
            "documentSymbolProvider": true,
            "codeActionProvider": true,
            "executeCommandProvider": { "commands": [features::HAMMER] },
        });
        connection
            .initialize(capabilities)
            .map_err(|cause| format!("the editor did not initialise: {cause}"))?;
        let Connection { sender, receiver } = connection;
        let (forward, inbox) = mpsc::channel();
        let checker = interrupt::handle();
        // The checker may be deep in a proof that an edit has just made stale.
        std::thread::spawn(move || {
            for message in receiver {
                if matches!(&message, Message::Notification(n) if n.method == "textDocument/didChange")
                {
                    checker.stop(Stop::Cancelled);
                }
                if forward.send(message).is_err() {
                    break;
                }
            }
        });
        let was_shut_down =
            Server::new(&limits, move |message| drop(sender.send(message))).serve(&inbox);
        threads.join().map_err(|cause| cause.to_string())?;
        Ok(ExitCode::from(u8::from(!was_shut_down)))
    })
}
