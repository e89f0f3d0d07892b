//! Lists the library's archives for the crate to embed.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("certificates");
    // The folder is missing when the library is rebuilt from nothing.
    fs::create_dir_all(&folder)?;
    println!("cargo::rerun-if-changed=certificates");
    let mut embeddings = Vec::new();
    for file in fs::read_dir(folder)? {
        let path = file?.path();
        if path.extension().is_some_and(|extension| extension == "cert") {
            let name = format!("/certificates/{}", path.file_name().unwrap_or_default().display());
            embeddings
                .push(format!(r#"include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), {name:?})),"#));
        }
    }
    embeddings.sort();
    let list = format!("&[{}]", embeddings.concat());
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("archives.rs"), list)?)
}
