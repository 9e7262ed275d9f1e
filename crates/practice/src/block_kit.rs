//! Block Kit: its limits, and what its text shows and whom it notifies.

use std::collections::HashSet;

use serde_json::Value;

type Checked = Result<(), String>;

pub(crate) fn check_blocks(blocks: &[Value], most: usize) -> Checked {
    at_most("blocks", blocks.len(), most)?;
    distinct("block_id", blocks.iter())?;
    blocks.iter().try_for_each(check_block)
}

pub(crate) fn check_view(view: &Value) -> Checked {
    let blocks = list(&view["blocks"]);
    check_blocks(blocks, 100)?;
    plain(&view["title"], 24)?;
    if view.get("submit").is_some() || blocks.iter().any(|block| block["type"] == "input") {
        plain(&view["submit"], 24)?;
    }
    view.get("close").map_or(Ok(()), |close| plain(close, 24))?;
    at_most("private_metadata", length(&view["private_metadata"]), 3000)
}

fn check_block(block: &Value) -> Checked {
    let elements = list(&block["elements"]);
    match block["type"].as_str().unwrap_or_default() {
        "divider" => Ok(()),
        "image" if block["slack_file"]["id"].is_string() && length(&block["alt_text"]) > 0 => {
            at_most("alt_text", length(&block["alt_text"]), 2000)
        }
        "header" => plain(&block["text"], 150),
        "section" => text(&block["text"], 3000).and(block.get("accessory").map_or(Ok(()), check_element)),
        "context" if !elements.is_empty() => {
            at_most("context elements", elements.len(), 10)?;
            elements.iter().try_for_each(|element| text(element, 3000))
        }
        "actions" if !elements.is_empty() => {
            at_most("actions", elements.len(), 25)?;
            distinct("action_id", elements.iter())?;
            elements.iter().try_for_each(check_element)
        }
        "input" => plain(&block["label"], 2000).and(check_element(&block["element"])),
        other => Err(format!("an empty or unknown block: {other}")),
    }
}

fn check_element(element: &Value) -> Checked {
    at_most("action_id", length(&element["action_id"]), 255)?;
    match element["type"].as_str().unwrap_or_default() {
        "button" if element.get("style").is_some_and(|style| style != "primary" && style != "danger") => {
            Err("an unknown button style".into())
        }
        "button" if element["value"] == "" => Err("an empty button value".into()),
        "button" => plain(&element["text"], 75).and(at_most("button value", length(&element["value"]), 2000)),
        "plain_text_input" => {
            let most = element["max_length"].as_u64().unwrap_or(3000) as usize;
            at_most("max_length", most, 3000).and(at_most(
                "initial_value",
                length(&element["initial_value"]),
                most,
            ))
        }
        other => Err(format!("an unknown element: {other}")),
    }
}

fn plain(object: &Value, most: usize) -> Checked {
    if object["type"] != "plain_text" {
        return Err(format!("plain_text is needed here: {object}"));
    }
    text(object, most)
}

fn text(object: &Value, most: usize) -> Checked {
    if !is_text(object) || length(&object["text"]) == 0 {
        return Err(format!("an empty or malformed text: {object}"));
    }
    at_most("text", length(&object["text"]), most)
}

fn at_most(what: &str, count: usize, most: usize) -> Checked {
    if count > most { Err(format!("{what}: {count} is over the limit of {most}")) } else { Ok(()) }
}

fn distinct<'a>(key: &str, objects: impl Iterator<Item = &'a Value>) -> Checked {
    let mut seen = HashSet::new();
    let mut ids = objects.filter_map(|object| object[key].as_str());
    ids.find(|id| !seen.insert(*id)).map_or(Ok(()), |id| Err(format!("{key} {id} is used twice")))
}

fn length(text: &Value) -> usize {
    text.as_str().map_or(0, |text| text.chars().count())
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn is_text(object: &Value) -> bool {
    object["type"] == "plain_text" || object["type"] == "mrkdwn"
}

/// A block's text objects, without its buttons' labels.
pub(crate) fn texts(block: &Value) -> impl Iterator<Item = &Value> {
    [&block["text"]].into_iter().chain(list(&block["elements"])).filter(|object| is_text(object))
}

pub(crate) fn buttons(block: &Value) -> impl Iterator<Item = &Value> {
    list(&block["elements"]).iter().chain([&block["accessory"]]).filter(|element| element["type"] == "button")
}

pub(crate) fn shown(object: &Value) -> String {
    let text = object["text"].as_str().unwrap_or_default();
    if object["type"] == "mrkdwn" { unescape(text) } else { text.to_owned() }
}

pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub(crate) fn unescape(text: &str) -> String {
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

/// Markup notifies wherever it is parsed. A bare `@here` does too, in mrkdwn that is not verbatim.
pub(crate) fn pings(text: &str, blocks: &[Value]) -> Vec<String> {
    const MARKUP: &[&str] = &["<!", "<@"];
    const BARE: &[&str] = &["@here", "@channel", "@everyone"];
    let found =
        |text: &str, marks: &[&str]| marks.iter().any(|mark| text.contains(mark)).then(|| text.to_owned());
    let in_blocks =
        blocks.iter().flat_map(texts).filter(|object| object["type"] == "mrkdwn").filter_map(|object| {
            let text = object["text"].as_str().unwrap_or_default();
            found(text, MARKUP).or_else(|| found(text, BARE).filter(|_| object["verbatim"] != true))
        });
    found(text, MARKUP).into_iter().chain(in_blocks).collect()
}
