//! Lists the library's sources and archives for the crate to embed.

use std::path::Path;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Writes `FOLDER.rs`: a slice with what `element` makes of each file's stem and path expression.
fn list(folder: &str, extension: &str, element: fn(&str, &str) -> String) -> Result<()> {
    // A folder is missing when the library is rebuilt from nothing.
    fs::create_dir_all(folder)?;
    println!("cargo::rerun-if-changed={folder}");
    let mut elements = Vec::new();
    for file in fs::read_dir(folder)? {
        let path = file?.path();
        if path.extension().is_some_and(|own| own == extension) {
            let whole = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?})"#);
            elements.push(element(&path.file_stem().unwrap_or_default().to_string_lossy(), &whole));
        }
    }
    elements.sort();
    let output = Path::new(&env::var("OUT_DIR")?).join(folder).with_extension("rs");
    Ok(fs::write(output, format!("&[{}]", elements.join(", ")))?)
}

fn main() -> Result<()> {
    list("certificates", "cert", |_, path| format!("include_bytes!({path})"))?;
    list("theories", "holm", |name, path| format!("({name:?}, include_str!({path}))"))
}
