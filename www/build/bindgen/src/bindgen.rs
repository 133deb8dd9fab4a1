//! `bindgen MODULE.wasm TARGET OUT_DIR`: writes the JavaScript glue, its types and the bound module.

use std::error::Error;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, target, out_dir] = arguments.as_slice() else {
        return Err("usage: bindgen MODULE.wasm TARGET OUT_DIR".into());
    };
    if target != "web" {
        return Err(format!("the page needs the target \"web\", not {target:?}").into());
    }
    let keep_names = std::env::var_os("HIGHWATER_PROFILE").is_some();
    Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(!keep_names)
        .remove_producers_section(true)
        .generate(out_dir)?;
    Ok(())
}
