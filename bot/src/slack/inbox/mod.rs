//! Envelopes as they are stored, and the way from each to its handler.

mod buttons;
mod commands;
pub(super) mod forms;
mod overview;

use pipeline::say;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use store::jobs::{Claim, Handler, Job, Outcome};
use store::{BlobHash, Millis, Tx};
use url::Url;

use super::action::Action;
use super::api::patiently;
use super::message::Message;
use super::outbox::{self, Place};
use super::wire::{self, ChannelId, Identity, Ts, UserId};
use super::{Bot, text};

#[derive(Serialize, Deserialize)]
pub(super) struct Incoming {
    /// The same for a retry, and for nothing else.
    key: String,
    content: Content,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Content {
    /// Kept raw. Deleted files come without a channel.
    Event {
        channel: Option<ChannelId>,
        event: Value,
    },
    Command {
        asker: Asker,
        command: String,
        text: String,
    },
    /// A button, or a submitted form. `None` is a button that this version does not know.
    Action {
        asker: Asker,
        action: Option<Action>,
    },
}

/// Who is waiting for an answer, and where.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Asker {
    pub user: UserId,
    pub place: Place,
    pub response_url: Option<Url>,
    trigger_id: Option<String>,
}

/// One command or click, being handled inside one transaction.
struct Turn<'a> {
    bot: &'a Bot,
    tx: Tx,
    asker: &'a Asker,
    key: &'a str,
    received_at: Millis,
}

impl Incoming {
    /// `None` for what is none of the bot's business, which is then never stored.
    pub fn from_envelope(envelope: &Value, channels: &[ChannelId], me: &Identity) -> Option<Self> {
        let payload = &envelope["payload"];
        let id = |pointers: &[&str]| {
            pointers.iter().find_map(|at| payload.pointer(at)?.as_str().map(str::to_owned))
        };
        let asker = |channel: Option<String>| {
            let thread = id(&["/container/thread_ts", "/message/thread_ts"])
                .filter(|thread| Some(thread) != id(&["/message/ts"]).as_ref());
            Some(Asker {
                user: UserId(id(&["/user_id", "/user/id"])?),
                place: Place { channel: ChannelId(channel?), thread: thread.map(Ts) },
                response_url: id(&["/response_url"]).and_then(|url| url.parse().ok()),
                trigger_id: id(&["/trigger_id"]),
            })
        };
        let content = match (envelope["type"].as_str()?, payload["type"].as_str()) {
            ("events_api", _) => {
                let channel = id(&["/event/channel", "/event/channel_id"]).map(ChannelId);
                let is_own = id(&["/event/user", "/event/user_id", "/event/message/user"])
                    .is_some_and(|user| user == me.user_id.0);
                let is_ours = channel
                    .as_ref()
                    .map_or(payload["event"]["type"] == "file_deleted", |channel| channels.contains(channel));
                (is_ours && !is_own).then(|| Content::Event { channel, event: payload["event"].clone() })?
            }
            ("slash_commands", _) => {
                let text = text::from_command(&id(&["/text"]).unwrap_or_default());
                Content::Command {
                    asker: asker(id(&["/channel_id"]))?,
                    command: id(&["/command"])?.to_lowercase(),
                    text,
                }
            }
            ("interactive", Some("block_actions")) => {
                let action = id(&["/actions/0/value"]).and_then(|value| serde_json::from_str(&value).ok());
                Content::Action { asker: asker(id(&["/channel/id", "/container/channel_id"]))?, action }
            }
            ("interactive", Some("view_submission")) => {
                let (channel, action) = forms::submitted(&payload["view"])?;
                Content::Action { asker: asker(Some(channel.0))?, action: Some(action) }
            }
            _ => return None,
        };
        // Commands and clicks have no id, but each carries a trigger of its own.
        let whole = || {
            BlobHash::of(
                if id(&["/trigger_id"]).is_some() { payload } else { envelope }.to_string().as_bytes(),
            )
            .0
        };
        Some(Self { key: id(&["/event_id"]).unwrap_or_else(whole), content })
    }
}

impl Job for Incoming {
    const QUEUE: &'static str = "inbox";

    fn key(&self) -> Option<String> {
        Some(self.key.clone())
    }

    /// In order of arrival, except for opening a form, which Slack allows only three seconds.
    fn lane(&self) -> Option<String> {
        let is_urgent =
            matches!(&self.content, Content::Action { action: Some(action), .. } if action.opens_a_form());
        (!is_urgent).then(|| "in order".into())
    }
}

impl Handler<Incoming> for Bot {
    async fn run(&self, incoming: &Incoming, claim: &Claim) -> anyhow::Result<Outcome> {
        patiently(
            self.handle(incoming, claim).await.map(|()| Outcome::Done),
            claim,
            self.studio.store.clock.now(),
        )
    }

    async fn give_up(&self, tx: &mut Tx, incoming: &Incoming, _: &str) -> anyhow::Result<()> {
        // Events need no apology: catching up finds their files again.
        if let Content::Command { asker, .. } | Content::Action { asker, .. } = &incoming.content {
            outbox::whisper(tx, asker, Message::saying(&say!(self.language, "trouble"))).await?;
        }
        Ok(())
    }
}

impl Bot {
    async fn handle(&self, incoming: &Incoming, claim: &Claim) -> anyhow::Result<()> {
        let (asker, needs_an_approver) = match &incoming.content {
            Content::Event { channel, event } => {
                let mut tx = self.db.write().await?;
                self.note_event(&mut tx, channel.as_ref(), event).await?;
                claim.finish(&mut tx).await?;
                return Ok(tx.commit().await?);
            }
            Content::Command { asker, command, .. } => (asker, command == "/approve"),
            Content::Action { asker, action } => {
                (asker, action.as_ref().is_some_and(Action::needs_an_approver))
            }
        };
        // Everything that needs Slack is done before the transaction begins.
        let refusal = match &incoming.content {
            _ if !self.is_family(&asker.place.channel, &asker.user).await? => Some("not-here"),
            _ if needs_an_approver && !self.may_approve(&asker.user).await? => Some("not-an-approver"),
            Content::Action { action: Some(action), .. } if action.opens_a_form() => {
                self.open_form(asker, action).await?
            }
            _ => None,
        };

        let mut turn = Turn {
            bot: self,
            tx: self.db.write().await?,
            asker,
            key: &incoming.key,
            received_at: claim.created_at,
        };
        match (refusal, &incoming.content) {
            (Some(refusal), _) => turn.whisper(refusal).await?,
            (None, Content::Command { command, text, .. }) => turn.command(command, text).await?,
            (None, Content::Action { action: Some(action), .. }) => turn.press(action).await?,
            (None, _) => turn.whisper("old-button").await?,
        }
        claim.finish(&mut turn.tx).await?;
        Ok(turn.tx.commit().await?)
    }

    async fn note_event(
        &self,
        tx: &mut Tx,
        channel: Option<&ChannelId>,
        event: &Value,
    ) -> anyhow::Result<()> {
        let named = |key: &str| event[key].as_str().map(str::to_owned);
        let message = |value: &Value| wire::Message::deserialize(value).unwrap_or_default();
        match (event["type"].as_str(), event["subtype"].as_str(), channel) {
            (Some("file_deleted"), ..) => {
                self.note_deleted_files(tx, &Vec::from_iter(named("file_id").map(wire::FileId))).await
            }
            (Some("file_shared"), _, Some(channel)) => {
                self.note_shared_file(tx, channel, named("file_id"), named("user_id")).await
            }
            (Some("message"), Some("message_deleted"), Some(channel)) => {
                self.note_deleted_message(tx, channel, named("deleted_ts").map(Ts)).await
            }
            (Some("message"), Some("message_changed"), Some(channel)) => {
                self.note_edit(tx, channel, &message(&event["message"])).await
            }
            (Some("message"), _, Some(channel)) => self.note_live_message(tx, channel, &message(event)).await,
            _ => Ok(()),
        }
    }
}

impl Turn<'_> {
    /// For everyone, where the person typed or pressed.
    async fn reply(&mut self, message: Message) -> anyhow::Result<()> {
        Ok(outbox::show(&mut self.tx, &format!("reply/{}", self.key), &self.asker.place, &message).await?)
    }

    /// For that person alone.
    async fn whisper(&mut self, id: &str) -> anyhow::Result<()> {
        Ok(outbox::whisper(&mut self.tx, self.asker, Message::saying(&say!(self.bot.language, id))).await?)
    }

    fn word(&self, id: &str) -> String {
        say!(self.bot.language, id)
    }
}
