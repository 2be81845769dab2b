//! `patdb-bindgen FILE.wasm FOLDER` writes `patdb.js` and `patdb_bg.wasm`, as wasm-bindgen's own
//! command would. This way its version is the lock file's.

use std::env;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [input, folder] = &arguments[..] else {
        return Err("usage: patdb-bindgen FILE.wasm FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(input).out_name("patdb").web(true)?;
    Ok(bindgen.remove_name_section(true).generate(folder)?)
}
