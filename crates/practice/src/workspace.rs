//! Everything that the room remembers.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::socket::Socket;
use crate::{BOT, Faults, Room, block_kit};

pub(crate) const TEAM: &str = "T0PRACTICE";
pub(crate) const APP: &str = "A0KINREEL";
pub(crate) const BOT_ID: &str = "B0KINREEL";

#[derive(Default)]
pub(crate) struct Workspace {
    pub messages: Vec<Message>,
    pub files: BTreeMap<String, SharedFile>,
    /// Uploads that were begun: the name, and the length that was promised.
    pub uploads: HashMap<String, (String, u64)>,
    /// The form that each user has open.
    pub forms: HashMap<&'static str, Form>,
    pub triggers: HashMap<String, (&'static str, Instant)>,
    pub responses: HashMap<String, Response>,
    pub tickets: HashSet<String>,
    pub sockets: Vec<Socket>,
    pub awaited_acks: HashMap<String, oneshot::Sender<Value>>,
    pub ack_times: Vec<Duration>,
    /// When each method that was told to wait may be called again.
    pub retry_after: HashMap<String, Instant>,
    pub calls: HashMap<String, usize>,
    pub faults: Faults,
    pub violations: Vec<String>,
    pub pings: Vec<String>,
    serial: u64,
    last_micros: u64,
}

/// What a `response_url` stands for.
pub(crate) struct Response {
    pub user: &'static str,
    pub channel: String,
    pub clicked: Option<String>,
    pub uses: u8,
}

#[derive(Clone, Debug, Default)]
pub struct Message {
    pub ts: String,
    pub channel: String,
    pub user: String,
    pub thread_ts: Option<String>,
    pub text: String,
    pub blocks: Vec<Value>,
    pub files: Vec<SharedFile>,
    pub reactions: Vec<String>,
    /// Set for an answer that only this user sees.
    pub only_for: Option<String>,
    pub(crate) metadata: Option<Value>,
}

#[derive(Clone, Debug)]
pub struct SharedFile {
    pub id: String,
    pub name: String,
    pub path: PathBuf,
    pub mimetype: String,
    pub(crate) user: String,
    pub(crate) created: u64,
    pub(crate) deleted: bool,
}

#[derive(Clone, Debug)]
pub struct Form {
    pub(crate) id: String,
    pub view: Value,
    /// By block id, from the last submission.
    pub errors: BTreeMap<String, String>,
}

impl Workspace {
    pub fn new_id(&mut self, prefix: &str) -> String {
        self.serial += 1;
        format!("{prefix}{:08}", self.serial)
    }

    pub fn new_ts(&mut self) -> String {
        self.last_micros = (now().as_micros() as u64).max(self.last_micros + 1);
        format!("{}.{:06}", self.last_micros / 1_000_000, self.last_micros % 1_000_000)
    }

    pub fn add(&mut self, message: Message) -> Message {
        let message = Message { ts: self.new_ts(), ..message };
        self.messages.push(message.clone());
        message
    }

    pub fn message(&mut self, channel: &str, ts: &str) -> Option<&mut Message> {
        self.messages.iter_mut().find(|message| message.channel == channel && message.ts == ts)
    }

    /// A message as the Web API and events show it.
    pub fn describe(&self, message: &Message, room: &Room) -> Value {
        let mut json =
            json!({"type": "message", "ts": message.ts, "user": message.user, "text": message.text});
        let replies: Vec<_> = self.replies(message).collect();
        if let Some(latest) = replies.last() {
            (json["reply_count"], json["latest_reply"]) = (json!(replies.len()), json!(latest.ts));
            json["thread_ts"] = json!(message.ts);
        }
        if let Some(thread) = &message.thread_ts {
            json["thread_ts"] = json!(thread);
        }
        if !message.blocks.is_empty() {
            json["blocks"] = json!(message.blocks);
        }
        // The bot's own uploads echo back without a `bot_id`.
        if !message.files.is_empty() {
            json["subtype"] = json!("file_share");
            json["files"] = message.files.iter().map(|file| file.describe(room)).collect();
        } else if message.is_from_bot() {
            (json["bot_id"], json["app_id"]) = (json!(BOT_ID), json!(APP));
        }
        json
    }

    pub fn replies<'a>(&'a self, parent: &'a Message) -> impl Iterator<Item = &'a Message> {
        self.messages
            .iter()
            .filter(|reply| reply.thread_ts.as_ref() == Some(&parent.ts) && reply.only_for.is_none())
    }
}

pub(crate) fn now() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

impl Message {
    pub fn is_from_bot(&self) -> bool {
        self.user == BOT
    }

    /// Everything that a reader sees, a line for each piece of text.
    pub fn shown(&self) -> String {
        if self.blocks.is_empty() {
            return block_kit::unescape(&self.text);
        }
        self.blocks.iter().flat_map(block_kit::texts).map(block_kit::shown).collect::<Vec<_>>().join("\n")
    }

    /// Each button with the id of its block.
    pub fn buttons(&self) -> impl Iterator<Item = (&Value, &Value)> {
        self.blocks
            .iter()
            .flat_map(|block| block_kit::buttons(block).map(|button| (&block["block_id"], button)))
    }

    pub fn has_button(&self, action_id: &str) -> bool {
        self.buttons().any(|(_, button)| button["action_id"] == action_id)
    }
}

impl SharedFile {
    pub(crate) fn stored(id: String, name: &str, user: &str, path: PathBuf) -> Self {
        let kind = infer::get_from_path(&path).ok().flatten();
        let mimetype = kind.map_or("application/octet-stream", |kind| kind.mime_type()).to_owned();
        Self {
            id,
            name: name.to_owned(),
            path,
            mimetype,
            user: user.to_owned(),
            created: now().as_secs(),
            deleted: false,
        }
    }

    pub(crate) fn describe(&self, room: &Room) -> Value {
        if self.deleted {
            return json!({"id": self.id, "mode": "tombstone"});
        }
        json!({
            "id": self.id, "name": self.name, "title": self.name, "mimetype": self.mimetype, "user": self.user,
            "created": self.created, "mode": "hosted", "is_external": false,
            "size": self.path.metadata().map_or(0, |file| file.len()),
            "url_private": room.url(&format!("files/{}", self.id)),
            "url_private_download": room.url(&format!("files/{}", self.id)),
        })
    }
}
