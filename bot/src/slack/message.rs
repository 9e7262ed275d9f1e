//! Builds Block Kit. Every piece of text is `plain_text`, which Slack never parses, so nobody's words
//! can ping or link. Each is also cut to Slack's limit here.

use pipeline::words::shorten;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::action::Action;
use super::text::escape;
use super::wire::FileId;

const MOST_BLOCKS: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// What a notification shows.
    text: String,
    blocks: Vec<Value>,
}

pub(super) fn plain(text: &str, most: usize) -> Value {
    json!({"type": "plain_text", "text": shorten(if text.trim().is_empty() { "…" } else { text }, most), "emoji": false})
}

pub(super) struct Button(Value);

impl Button {
    pub fn new(label: &str, action: &Action) -> Self {
        Self(
            json!({"type": "button", "action_id": action.id(), "text": plain(label, 75), "value": json!(action).to_string()}),
        )
    }

    pub fn primary(self) -> Self {
        self.styled("primary")
    }

    pub fn danger(self) -> Self {
        self.styled("danger")
    }

    fn styled(mut self, style: &str) -> Self {
        self.0["style"] = json!(style);
        self
    }
}

impl Message {
    pub fn saying(text: &str) -> Self {
        Self::default().line(text)
    }

    pub(super) fn titled(title: &str) -> Self {
        Self::default().with(Some(title), json!({"type": "header", "text": plain(title, 150)}))
    }

    pub(super) fn line(self, text: &str) -> Self {
        self.with(Some(text), json!({"type": "section", "text": plain(text, 3000)}))
    }

    pub(super) fn line_with(self, text: &str, button: Button) -> Self {
        self.with(Some(text), json!({"type": "section", "text": plain(text, 3000), "accessory": button.0}))
    }

    /// A JPEG or PNG that is already in the channel.
    pub(super) fn picture(self, file: &FileId, description: &str) -> Self {
        self.with(
            None,
            json!({"type": "image", "slack_file": {"id": file}, "alt_text": shorten(description, 2000)}),
        )
    }

    pub(super) fn buttons(self, buttons: impl IntoIterator<Item = Button>) -> Self {
        let elements: Vec<Value> = buttons.into_iter().map(|button| button.0).collect();
        if elements.is_empty() {
            self
        } else {
            self.with(None, json!({"type": "actions", "elements": elements}))
        }
    }

    fn with(mut self, text: Option<&str>, block: Value) -> Self {
        if self.text.is_empty() {
            self.text = escape(&shorten(text.unwrap_or_default(), 600));
        }
        self.blocks.extend((self.blocks.len() < MOST_BLOCKS).then_some(block));
        self
    }

    /// As the arguments of a call, together with the fields of `others`.
    pub fn with_arguments(&self, mut others: Value) -> Value {
        (others["text"], others["blocks"]) = (json!(self.text), json!(self.blocks));
        if let Some(fields) = others.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        others
    }
}
