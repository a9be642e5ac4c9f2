//! What Chromium knows of a page's code: the rules that match an element, and the text of a script.
//!
//! The domains for this slow a page down, so each is enabled only for the moment that it is asked.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::page::CdpPage;
use crate::connection::{Session, text};
use crate::debugging::{Declaration, Rule, Sheet};
use crate::error::Result;

/// The attribute in which Vite names the file that a `<style>` was made from.
const MADE_FROM: &str = "data-vite-dev-id";

/// Disables some domains, also when its call is cancelled.
struct Enabled(Session, &'static [&'static str]);

impl Drop for Enabled {
    fn drop(&mut self) {
        for domain in self.1 {
            self.0.tell(&format!("{domain}.disable"), json!({}));
        }
    }
}

impl CdpPage {
    pub async fn source_of(&self, session: &str, script: &str) -> Result<String> {
        let session = self.session.of(session);
        let _enabled = Enabled(session.clone(), &["Debugger"]);
        // The next command would overtake this one, since Chromium has it interrupt the page.
        session.send("Debugger.enable", json!({})).await?;
        let answer = session.send("Debugger.getScriptSource", json!({"scriptId": script})).await?;
        Ok(text(&answer["scriptSource"]).to_owned())
    }

    pub async fn rules_matching(&self, frame: &str, elements: &[u32]) -> Result<Vec<Vec<Rule>>> {
        let described = join_all(elements.iter().map(|&element| self.describe(frame, element))).await;
        let (sessions, nodes): (Vec<Session>, Vec<Value>) =
            described.into_iter().collect::<Result<Vec<_>>>()?.into_iter().unzip();
        let Some(session) = sessions.first() else { return Ok(Vec::new()) };
        let _enabled = Enabled(session.clone(), &["CSS", "DOM"]);
        self.sheets.lock().clear();
        session.tell("DOM.enable", json!({}));
        session.tell("DOM.getDocument", json!({"depth": 0}));
        session.send("CSS.enable", json!({})).await?;
        let nodes: Vec<&Value> = nodes.iter().map(|node| &node["backendNodeId"]).collect();
        let pushed = session.send("DOM.pushNodesByBackendIdsToFrontend", json!({"backendNodeIds": nodes})).await?;
        let ids = pushed["nodeIds"].as_array().into_iter().flatten();
        let asked: Vec<_> = ids.map(|id| session.send("CSS.getMatchedStylesForNode", json!({"nodeId": id}))).collect();
        let mut all = Vec::new();
        for answer in join_all(asked).await {
            let answer = answer?;
            let levels: Vec<&Value> = std::iter::once(&answer).chain(list(&answer["inherited"])).collect();
            let mut rules = Vec::new();
            for (distance, level) in levels.into_iter().enumerate() {
                rules.push(Rule { distance, declarations: declarations(&level["inlineStyle"]), ..Rule::default() });
                for matched in list(&level["matchedCSSRules"]).iter().rev() {
                    if matched["rule"]["origin"] == "regular" {
                        let sheet = self.sheet_of(session, &matched["rule"]).await;
                        rules.push(Rule { distance, sheet, ..rule(matched) });
                    }
                }
            }
            all.push(rules);
        }
        Ok(all)
    }

    async fn sheet_of(&self, session: &Session, rule: &Value) -> Option<Sheet> {
        let id = text(&rule["styleSheetId"]);
        let mut header = self.sheets.lock().get(id)?.clone();
        if header["ownerNode"].is_number() && header.get("attributes").is_none() {
            let owner = session.send("DOM.describeNode", json!({"backendNodeId": header["ownerNode"]})).await;
            header["attributes"] = owner.ok()?["node"]["attributes"].take();
            self.sheets.lock().insert(id.to_owned(), header.clone());
        }
        let number = |value: &Value| value.as_u64().and_then(|number| u32::try_from(number).ok());
        let start = rule["selectorList"]["selectors"][0].get("range").unwrap_or(&rule["style"]["range"]);
        let made_from = list(&header["attributes"]).as_chunks::<2>().0.iter().find(|pair| pair[0] == MADE_FROM);
        // A stylesheet that a script wrote into the page has the page's address, though its lines are not the page's.
        let is_of_script = header["isConstructed"] == true || header["isMutable"] == true && header["isInline"] == true;
        Some(Sheet {
            url: if is_of_script { String::new() } else { text(&header["sourceURL"]).into() },
            made_from: made_from.map(|pair| text(&pair[1]).into()),
            map: header["sourceMapURL"].as_str().filter(|address| !address.is_empty()).map(str::to_owned),
            first_line: number(&header["startLine"]).unwrap_or(0),
            at: (number(&start["startLine"])?, number(&start["startColumn"])?),
        })
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn rule(matched: &Value) -> Rule {
    let rule = &matched["rule"];
    let texts = |field: &str| list(&rule[field]).iter().map(|part| text(&part["text"]).to_owned()).collect::<Vec<_>>();
    let index = matched["matchingSelectors"][0].as_u64().unwrap_or(0) as usize;
    let own = text(&rule["selectorList"]["selectors"][index]["text"]).to_owned();
    let nest = |inner: String, outer: &Value| {
        if inner.is_empty() { text(outer).into() } else { inner.replace('&', text(outer)) }
    };
    Rule {
        selector: Some(list(&rule["nestingSelectors"]).iter().fold(own, nest)),
        conditions: [texts("media"), texts("containerQueries")].concat(),
        layer: texts("layers"),
        declarations: declarations(&rule["style"]),
        ..Rule::default()
    }
}

fn declarations(style: &Value) -> Vec<Declaration> {
    let all = list(&style["cssProperties"]);
    // Those that are written have a range. After them come the same again, as the browser has parsed them.
    let has_written = all.iter().any(|property| property["range"].is_object());
    let counts = |property: &&Value| {
        property["range"].is_object() == has_written && property["parsedOk"] != false && property["disabled"] != true
    };
    let declaration = |property: &Value| {
        let name = text(&property["name"]).to_owned();
        let longhands: Vec<String> =
            list(&property["longhandProperties"]).iter().map(|it| text(&it["name"]).into()).collect();
        Declaration {
            value: text(&property["value"]).into(),
            is_important: property["important"] == true,
            longhands: if longhands.is_empty() { vec![name.clone()] } else { longhands },
            name,
            wins: false,
        }
    };
    all.iter().filter(counts).map(declaration).collect()
}
