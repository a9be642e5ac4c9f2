//! The only functions of ours that the engine has. Neither reaches outside it.

use rquickjs::context::EvalOptions;
use rquickjs::{Ctx, Function, Object, Value};
use serde_json::json;
use url::Url;

/// The name under which a script's own lines appear in a stack. `api/operation.js` looks for it.
const FILE_NAME: &str = "script";

/// The object that `api/main.js` is given.
pub fn natives<'js>(ctx: &Ctx<'js>) -> rquickjs::Result<Object<'js>> {
    let natives = Object::new(ctx.clone())?;
    natives.set("compile", Function::new(ctx.clone(), compile)?)?;
    natives.set("parseUrl", Function::new(ctx.clone(), parse_url)?)?;
    Ok(natives)
}

/// Evaluates source in sloppy mode, as Node.js would.
fn compile(ctx: Ctx<'_>, source: String) -> rquickjs::Result<Value<'_>> {
    let mut options = EvalOptions::default();
    options.strict = false;
    options.filename = Some(FILE_NAME.into());
    ctx.eval_with_options(source, options)
}

/// The parts of an address as JSON, by the names that `URL` gives them.
fn parse_url(text: String, base: Option<String>) -> Option<String> {
    let url = match base {
        Some(base) => Url::parse(&base).ok()?.join(&text).ok()?,
        None => Url::parse(&text).ok()?,
    };
    let parts = json!({
        "protocol": url::quirks::protocol(&url), "hostname": url::quirks::hostname(&url), "port": url::quirks::port(&url),
        "pathname": url::quirks::pathname(&url), "search": url::quirks::search(&url), "hash": url::quirks::hash(&url),
    });
    Some(parts.to_string())
}
