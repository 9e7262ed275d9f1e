//! Reading channels and threads back.

use serde_json::{Value, json};

use super::{Answer, Call};
use crate::Message;

pub(super) fn channel(call: &Call) -> Answer {
    let channel = call.channel("channel")?;
    let top_level = call
        .workspace
        .messages
        .iter()
        .filter(|message| message.channel == channel && message.thread_ts.is_none());
    let newest_first: Vec<_> = top_level
        .filter(|message| in_range(call, message))
        .rev()
        .map(|message| describe(call, message))
        .collect();
    call.page("messages", &newest_first)
}

pub(super) fn thread(call: &Call) -> Answer {
    let (channel, ts) = (call.channel("channel")?, call.required("ts")?);
    let mut messages = call.workspace.messages.iter();
    let parent =
        messages.find(|message| message.channel == channel && message.ts == ts).ok_or("thread_not_found")?;
    let replies = call.workspace.replies(parent).filter(|reply| in_range(call, reply));
    let oldest_first: Vec<_> =
        [parent].into_iter().chain(replies).map(|message| describe(call, message)).collect();
    call.page("messages", &oldest_first)
}

fn in_range(call: &Call, message: &Message) -> bool {
    let number = |ts: &str| ts.parse::<f64>().unwrap_or_default();
    let (ts, inclusive) = (number(&message.ts), is_set(call, "inclusive"));
    let after =
        call.optional("oldest").map(number).is_none_or(|oldest| ts > oldest || inclusive && ts == oldest);
    let before =
        call.optional("latest").map(number).is_none_or(|latest| ts < latest || inclusive && ts == latest);
    after && before && message.only_for.is_none()
}

fn is_set(call: &Call, flag: &str) -> bool {
    matches!(call.optional(flag), Some("true" | "1"))
}

fn describe(call: &Call, message: &Message) -> Value {
    let mut described = call.workspace.describe(message, call.room);
    if let Some(metadata) = message.metadata.as_ref().filter(|_| is_set(call, "include_all_metadata")) {
        described["metadata"] = json!(metadata);
    }
    described
}
