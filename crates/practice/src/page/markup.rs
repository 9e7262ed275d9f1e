//! Messages and forms as HTML. maud escapes everything, so anyone's text stays text.

use maud::{Markup, html};
use serde_json::Value;

use crate::api::directory::PEOPLE;
use crate::{Form, Message, SharedFile, block_kit};

pub(super) fn is_playable(file: &SharedFile) -> bool {
    matches!(file.mimetype.as_str(), "video/mp4" | "video/x-m4v" | "video/quicktime" | "video/webm")
}

pub(super) fn is_viewable(file: &SharedFile) -> bool {
    matches!(file.mimetype.as_str(), "image/jpeg" | "image/png" | "image/gif" | "image/webp" | "image/avif")
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn message(message: &Message) -> Markup {
    let name = PEOPLE.iter().find(|(id, _)| *id == message.user).map_or("Someone", |(_, name)| name);
    html! {
        p .who .bot[message.is_from_bot()] {
            (name)
            @if message.only_for.is_some() { small { " Only you can see this" } }
        }
        @if message.blocks.is_empty() && !message.text.is_empty() { p { (message.shown()) } }
        @for block in &message.blocks { (self::block(message, block)) }
        @if !message.files.is_empty() {
            div .files { @for file in message.files.iter().filter(|file| !file.deleted) { (attachment(file)) } }
        }
        @for reaction in &message.reactions {
            span .reaction { @if reaction == "heart" { "❤️" } @else { ":" (reaction) ":" } }
        }
    }
}

fn attachment(file: &SharedFile) -> Markup {
    let address = format!("files/{}", file.id);
    html! {
        @if is_playable(file) {
            video controls playsinline preload="metadata" src=(address) aria-label=(file.name) {}
        } @else if is_viewable(file) {
            img src=(address) alt=(file.name);
        } @else {
            a href=(address) download=(file.name) { (file.name) }
        }
    }
}

fn block(message: &Message, block: &Value) -> Markup {
    html! {
        @for words in block_kit::texts(block).map(block_kit::shown) {
            @match text(&block["type"]) {
                "header" => h2 { (words) },
                "context" => p .aside { (words) },
                _ => p { (words) },
            }
        }
        @if block["type"] == "divider" { hr; }
        @if block["type"] == "image" {
            div .files { img src={ "files/" (text(&block["slack_file"]["id"])) } alt=(text(&block["alt_text"])); }
        }
        @for button in block_kit::buttons(block) {
            @let namesakes = message.buttons().filter(|(_, other)| other["action_id"] == button["action_id"]);
            form .press action="act/click" {
                input type="hidden" name="message" value=(message.ts);
                input type="hidden" name="action" value=(text(&button["action_id"]));
                input type="hidden" name="nth" value=(namesakes.take_while(|(_, other)| !std::ptr::eq(*other, button)).count());
                button class=(text(&button["style"])) { (text(&button["text"]["text"])) }
            }
        }
    }
}

pub(super) fn form(form: &Form) -> Markup {
    let label = |part: &str| form.view[part]["text"].as_str();
    html! {
        form action="act/submit" {
            h2 { (label("title").unwrap_or_default()) }
            @for block in block_kit::list(&form.view["blocks"]) {
                @let (id, field) = (text(&block["block_id"]), &block["element"]);
                @if block["type"] == "input" {
                    label {
                        (text(&block["label"]["text"]))
                        input name=(id) value=(text(&field["initial_value"])) maxlength=[field["max_length"].as_u64()]
                            required[block["optional"] != true] autocomplete="off";
                    }
                    @if let Some(error) = form.errors.get(id) { p .error role="alert" { (error) } }
                } @else {
                    (self::block(&Message::default(), block))
                }
            }
            @if let Some(submit) = label("submit") { button .primary { (submit) } }
        }
        form action="act/close" { button { (label("close").unwrap_or("Close")) } }
    }
}
