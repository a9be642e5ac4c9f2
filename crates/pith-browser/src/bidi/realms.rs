//! Running scripts in a frame: in a sandbox, which is the isolated world, or in the page's own realm.

use pith_view::text::parse_json;
use serde_json::{Value, json};

use super::page::BidiPage;
use crate::connection::text;
use crate::error::{Error, Result};
use crate::script::{self, API};

/// What an expression gives in a sandbox that does not have the page scripts yet.
const BARE: &str = "pith: bare";

/// The remote value that a script gave, or what it threw.
fn outcome(mut answer: Value) -> Result<Value> {
    match answer["exceptionDetails"]["text"].as_str() {
        None => Ok(answer["result"].take()),
        Some(said) => Err(script::thrown(said)),
    }
}

fn target(frame: &str, isolated: bool) -> Value {
    if isolated { json!({"context": frame, "sandbox": *script::CHANNEL}) } else { json!({"context": frame}) }
}

impl BidiPage {
    /// Evaluates in the sandbox, which gets the page scripts at the first need. Gives a remote value.
    pub async fn in_sandbox(&self, frame: &str, expression: &str) -> Result<Value> {
        let run = async |expression: String| {
            let call = json!({"expression": expression, "target": target(frame, true), "awaitPromise": true});
            self.root.send("script.evaluate", call).await.and_then(outcome)
        };
        let result = run(format!("{API} ? {expression} : '{BARE}'")).await?;
        if result["value"] == BARE { run(format!("{};{expression}", script::bundle())).await } else { Ok(result) }
    }

    /// As [`BidiPage::in_sandbox`], for a plain value. It crosses as one string, which is far cheaper than BiDi's form.
    pub async fn value_of(&self, frame: &str, expression: &str) -> Result<Value> {
        let json =
            self.in_sandbox(frame, &format!("(async () => JSON.stringify((await {expression}) ?? null))()")).await?;
        parse_json(text(&json["value"]).as_bytes()).map_err(|error| Error::Protocol(error.to_string()))
    }

    /// The browser's own description of an element.
    pub async fn describe(&self, frame: &str, element: u32) -> Result<Value> {
        self.in_sandbox(frame, &script::element(element)).await
    }

    /// Calls a function in a realm of a frame, with the node of this shared id as its argument.
    pub async fn call_with(&self, frame: &str, isolated: bool, function: &str, node: Option<&Value>) -> Result<Value> {
        let arguments: Vec<Value> = node.iter().map(|id| json!({"sharedId": id})).collect();
        let call = json!({"functionDeclaration": function, "target": target(frame, isolated), "arguments": arguments,
            "awaitPromise": true, "userActivation": !isolated});
        Ok(outcome(self.root.send("script.callFunction", call).await?)?["value"].take())
    }
}
