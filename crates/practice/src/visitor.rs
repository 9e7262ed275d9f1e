//! What a person can do in Slack. The page, the demo and the tests all go through here.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use anyhow::Context;
use serde_json::{Value, json};

use crate::workspace::{APP, Response, TEAM};
use crate::{Form, Message, Room, SharedFile, block_kit};

const NO_ANSWER: &str = "the app did not respond";

#[derive(Clone)]
pub struct Visitor {
    pub(crate) room: Room,
    pub(crate) user: &'static str,
    pub(crate) channel: &'static str,
}

#[derive(Clone)]
pub struct Upload {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Upload {
    pub fn read(path: &Path) -> std::io::Result<Self> {
        Ok(Self {
            name: path.file_name().unwrap_or_default().display().to_string(),
            bytes: std::fs::read(path)?,
        })
    }
}

impl Visitor {
    pub fn in_channel(self, channel: &'static str) -> Self {
        Self { channel, ..self }
    }

    /// Returns once the bot has acknowledged the post, or Slack has given up telling it.
    pub async fn post(&self, text: &str, uploads: &[Upload]) -> anyhow::Result<Message> {
        self.post_in(None, text, uploads).await
    }

    pub async fn post_in(
        &self,
        thread: Option<&str>,
        text: &str,
        uploads: &[Upload],
    ) -> anyhow::Result<Message> {
        let mut files = Vec::new();
        for upload in uploads {
            let id = self.room.look().new_id("F");
            let path = self.room.0.folder.path().join(&id);
            tokio::fs::write(&path, &upload.bytes).await?;
            files.push(SharedFile::stored(id, &upload.name, self.user, path));
        }
        let message = self.room.change(|workspace| {
            workspace.files.extend(files.iter().map(|file| (file.id.clone(), file.clone())));
            let (channel, user, thread_ts) =
                (self.channel.into(), self.user.into(), thread.map(str::to_owned));
            workspace.add(Message {
                channel,
                user,
                thread_ts,
                text: block_kit::escape(text),
                files,
                ..Message::default()
            })
        });
        self.room.announce(&message).await;
        Ok(message)
    }

    pub async fn edit(&self, message: &Message, text: &str) {
        let changed = self.room.change(|workspace| {
            workspace.message(self.channel, &message.ts)?.text = block_kit::escape(text);
            let edited = Message { text: block_kit::escape(text), ..message.clone() };
            Some((workspace.describe(&edited, &self.room), workspace.new_ts()))
        });
        if let Some((edited, ts)) = changed {
            let event = json!({"type": "message", "subtype": "message_changed", "channel": self.channel, "ts": ts, "message": edited});
            self.room.emit(event).await;
        }
    }

    pub async fn delete(&self, message: &Message) {
        let event = self.room.change(|workspace| {
            let (previous, ts) = (workspace.describe(message, &self.room), workspace.new_ts());
            let mut event = json!({"type": "message", "channel": self.channel, "hidden": true, "ts": ts, "previous_message": previous});
            if workspace.replies(message).next().is_some() {
                event["subtype"] = json!("message_changed");
                event["message"] = json!({"type": "message", "subtype": "tombstone", "user": "USLACKBOT", "ts": message.ts});
            } else {
                (event["subtype"], event["deleted_ts"]) = (json!("message_deleted"), json!(message.ts));
            }
            workspace.messages.retain(|kept| kept.ts != message.ts);
            let its_files = workspace.files.values_mut().filter(|file| message.files.iter().any(|own| own.id == file.id));
            its_files.for_each(|file| file.deleted = true);
            event
        });
        self.room.emit(event).await;
    }

    pub async fn delete_file(&self, id: &str) {
        self.room.change(|workspace| {
            let posted = workspace.messages.iter_mut().flat_map(|message| &mut message.files);
            posted
                .chain(workspace.files.values_mut())
                .filter(|file| file.id == id)
                .for_each(|file| file.deleted = true);
        });
        self.room.emit(json!({"type": "file_deleted", "file_id": id, "channel_ids": [self.channel]})).await;
    }

    /// Such as `/concept a nap in the sun`.
    pub async fn command(&self, typed: &str) -> anyhow::Result<()> {
        let (command, text) = typed.trim().split_once(char::is_whitespace).unwrap_or((typed.trim(), ""));
        let payload = json!({
            "command": command, "text": block_kit::escape(text), "user_id": self.user, "channel_id": self.channel,
            "team_id": TEAM, "api_app_id": APP, "trigger_id": self.trigger(), "response_url": self.response_url(None),
        });
        let envelope =
            json!({"type": "slash_commands", "accepts_response_payload": true, "payload": payload});
        let answer = self
            .room
            .send(envelope)
            .await
            .with_context(|| format!("{command} failed because {NO_ANSWER}"))?;
        self.room.change(|workspace| {
            let (channel, user) = (self.channel.to_owned(), self.user.to_owned());
            if answer["response_type"] == "in_channel" {
                workspace.add(Message {
                    channel,
                    user,
                    text: block_kit::escape(typed),
                    ..Message::default()
                });
            }
        });
        Ok(())
    }

    /// Presses a button as it was in `message`, which may be out of date, as on a phone that slept.
    pub async fn click(&self, message: &Message, action_id: &str) -> anyhow::Result<()> {
        self.click_nth(message, action_id, 0).await
    }

    pub async fn click_nth(&self, message: &Message, action_id: &str, nth: usize) -> anyhow::Result<()> {
        let mut buttons = message.buttons().filter(|(_, button)| button["action_id"] == action_id);
        let (block_id, button) =
            buttons.nth(nth).with_context(|| format!("no {action_id} button in: {}", message.shown()))?;
        let mut action = button.clone();
        (action["block_id"], action["action_ts"]) = (block_id.clone(), json!(self.room.look().new_ts()));
        let private = message.only_for.is_some();
        let mut payload = json!({
            "type": "block_actions", "user": {"id": self.user}, "team": {"id": TEAM}, "api_app_id": APP,
            "channel": {"id": message.channel}, "actions": [action], "trigger_id": self.trigger(),
            "container": {"type": "message", "message_ts": message.ts, "channel_id": message.channel, "is_ephemeral": private},
            "response_url": self.response_url(Some(&message.ts)),
        });
        if !private {
            payload["message"] = self.room.look().describe(message, &self.room);
        }
        let envelope = json!({"type": "interactive", "accepts_response_payload": false, "payload": payload});
        self.room.send(envelope).await.map(drop).context(NO_ANSWER)
    }

    /// Waits until the bot has opened one.
    pub async fn form(&self) -> Form {
        self.room.until_workspace(|workspace| workspace.forms.get(self.user).cloned()).await
    }

    /// Fills in fields by block id; the others keep their text. Returns the errors that keep the form open.
    pub async fn submit(&self, typed: &[(&str, &str)]) -> anyhow::Result<BTreeMap<String, String>> {
        let mut form = self.room.look().forms.get(self.user).cloned().context("no form is open")?;
        let mut values = json!({});
        for block in
            form.view["blocks"].as_array_mut().into_iter().flatten().filter(|block| block["type"] == "input")
        {
            let (id, optional) =
                (block["block_id"].as_str().unwrap_or_default().to_owned(), block["optional"] == true);
            let field = &mut block["element"];
            if let Some((_, text)) = typed.iter().find(|(block_id, _)| *block_id == id) {
                field["initial_value"] = json!(text);
            }
            let text = field["initial_value"].as_str().filter(|text| !text.is_empty());
            anyhow::ensure!(optional || text.is_some(), "Please complete this required field.");
            values[id] = json!({field["action_id"].as_str().unwrap_or_default(): {"type": field["type"], "value": text}});
        }
        let mut view = form.view.clone();
        (view["id"], view["state"]) = (json!(form.id), json!({"values": values}));
        let payload = json!({"type": "view_submission", "user": {"id": self.user}, "team": {"id": TEAM}, "view": view, "trigger_id": self.trigger()});
        let envelope = json!({"type": "interactive", "accepts_response_payload": true, "payload": payload});
        let answer: Value = self.room.send(envelope).await.context(NO_ANSWER)?;
        form.errors = serde_json::from_value(answer["errors"].clone()).unwrap_or_default();
        let errors = form.errors.clone();
        self.room.change(|workspace| match errors.is_empty() {
            true => workspace.forms.remove(self.user),
            false => workspace.forms.insert(self.user, form),
        });
        Ok(errors)
    }

    fn trigger(&self) -> String {
        let mut workspace = self.room.look();
        let id = workspace.new_id("trigger-");
        workspace.triggers.insert(id.clone(), (self.user, Instant::now()));
        id
    }

    fn response_url(&self, clicked: Option<&str>) -> String {
        let mut workspace = self.room.look();
        let id = workspace.new_id(&self.room.0.secret);
        let response = Response {
            user: self.user,
            channel: self.channel.into(),
            clicked: clicked.map(str::to_owned),
            uses: 0,
        };
        workspace.responses.insert(id.clone(), response);
        self.room.url(&format!("respond/{id}"))
    }
}
