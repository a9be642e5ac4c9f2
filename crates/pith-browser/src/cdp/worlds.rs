//! Running scripts in a tab's frames: which session each frame is in, and its two worlds.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::events::thrown;
use super::page::CdpPage;
use crate::connection::{Session, text};
use crate::error::{Error, Result};
use crate::script;

/// The frames of a tab, by id.
#[derive(Default)]
pub struct Worlds(pub HashMap<String, Frame>);

pub struct Frame {
    pub session: Session,
    /// The page's own world and ours, in its current document.
    main: Option<i64>,
    isolated: Option<i64>,
}

impl Worlds {
    pub fn place(&mut self, frame: &str, session: &Session) -> &mut Frame {
        let fresh = || Frame { session: session.clone(), main: None, isolated: None };
        let known = self.0.entry(frame.into()).or_insert_with(fresh);
        if known.session.id != session.id {
            *known = fresh();
        }
        known
    }

    pub fn forget_session(&mut self, session: &str) {
        self.0.retain(|_, frame| *frame.session.id != *session);
    }

    pub fn hear(&mut self, session: &Session, method: &str, params: &Value) {
        let here = |frame: &&mut Frame| frame.session.id == session.id;
        match method {
            "Page.frameAttached" if !self.0.contains_key(text(&params["frameId"])) => {
                self.place(text(&params["frameId"]), session);
            }
            "Page.frameDetached" if params["reason"] != "swap" => drop(self.0.remove(text(&params["frameId"]))),
            "Page.frameNavigated" => self.place(text(&params["frame"]["id"]), session).isolated = None,
            "Runtime.executionContextCreated" if params["context"]["auxData"]["isDefault"] == true => {
                self.place(text(&params["context"]["auxData"]["frameId"]), session).main =
                    params["context"]["id"].as_i64();
            }
            "Runtime.executionContextsCleared" => {
                self.0.values_mut().filter(here).for_each(|frame| (frame.main, frame.isolated) = (None, None))
            }
            "Runtime.executionContextDestroyed" => {
                let gone = params["executionContextId"].as_i64();
                self.0
                    .values_mut()
                    .filter(here)
                    .filter(|frame| frame.isolated == gone)
                    .for_each(|frame| frame.isolated = None);
            }
            _ => {}
        }
    }
}

/// The result of an evaluation, or what it threw.
pub fn outcome(mut answer: Value) -> Result<Value> {
    match answer.get("exceptionDetails").map(thrown) {
        None => Ok(answer["result"].take()),
        Some(said) => Err(script::thrown(&said)),
    }
}

impl CdpPage {
    fn frame<T>(&self, frame: &str, look: impl FnOnce(&mut Frame) -> T) -> Result<T> {
        self.worlds.lock().0.get_mut(frame).map(look).ok_or(Error::Navigated)
    }

    /// Evaluates in the isolated world, which is made at the first need. Gives the session and the remote object.
    pub async fn in_isolated(&self, frame: &str, expression: &str, by_value: bool) -> Result<(Session, Value)> {
        let (session, known) = self.frame(frame, |frame| (frame.session.clone(), frame.isolated))?;
        let mut world = known;
        if known.is_none() {
            let made = session
                .send("Page.createIsolatedWorld", json!({"frameId": frame, "worldName": *script::CHANNEL}))
                .await?;
            world = made["executionContextId"].as_i64();
            session.tell("Runtime.evaluate", json!({"expression": script::bundle(), "contextId": world}));
            self.frame(frame, |frame| frame.isolated = world)?;
        }
        let call =
            json!({"expression": expression, "contextId": world, "returnByValue": by_value, "awaitPromise": true});
        let result = session.send("Runtime.evaluate", call).await.and_then(outcome);
        // A world without our scripts has the same number in a process that the frame has since moved to.
        if matches!(&result, Err(Error::Script(said)) if said.contains("(reading 'call')"))
            || result == Err(Error::Navigated)
        {
            self.frame(frame, |frame| frame.isolated = None)?;
            return Err(Error::Navigated);
        }
        Ok((session, result?))
    }

    /// The browser's own description of an element.
    pub async fn describe(&self, frame: &str, element: u32) -> Result<(Session, Value)> {
        let (session, object) = self.in_isolated(frame, &script::element(element), false).await?;
        let node = session.send("DOM.describeNode", json!({"objectId": object["objectId"], "depth": 0}));
        session.tell("Runtime.releaseObject", json!({"objectId": object["objectId"]}));
        Ok((session, node.await?["node"].take()))
    }

    /// Calls a function in a world of a frame, with a node as its argument.
    pub async fn call_with(&self, frame: &str, isolated: bool, function: &str, node: Option<&Value>) -> Result<Value> {
        let (session, world) =
            self.frame(frame, |frame| (frame.session.clone(), if isolated { frame.isolated } else { frame.main }))?;
        let world = world.ok_or(Error::Navigated)?;
        let mut arguments = Vec::new();
        if let Some(node) = node {
            let wanted = json!({"backendNodeId": node["backendNodeId"], "executionContextId": world});
            arguments.push(json!({"objectId": session.send("DOM.resolveNode", wanted).await?["object"]["objectId"]}));
        }
        let call = json!({"functionDeclaration": function, "executionContextId": world, "arguments": arguments,
            "returnByValue": true, "awaitPromise": true, "userGesture": !isolated});
        let answer = session.send("Runtime.callFunctionOn", call).await;
        arguments.into_iter().for_each(|object| session.tell("Runtime.releaseObject", object));
        Ok(outcome(answer?)?["value"].take())
    }
}
