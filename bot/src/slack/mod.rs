//! The Slack front.
//!
//! An envelope is committed to the `inbox` before it is acknowledged. Posted files go through
//! `intake`, in order. Whatever is said in return is committed to the `outbox` in the transaction
//! that made it true. So a crash at any point loses nothing and repeats nothing.

mod action;
pub(crate) mod api;
mod cards;
mod catch_up;
mod download;
mod inbox;
mod intake;
pub(crate) mod message;
mod notices;
mod outbox;
pub(crate) mod people;
mod socket;
pub(crate) mod start;
mod text;
pub(crate) mod wire;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Context;
use pipeline::words::Language;
use pipeline::{Notice, Studio};
use serde::Deserialize;
use store::jobs::Worker;
use store::{Db, Lock};
use tokio::sync::Notify;
use url::Url;

use self::api::Api;
use self::wire::{ChannelId, Identity, UserId};
use crate::{App, Secrets};

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SlackSettings {
    /// Members of these may post, suggest and veto. No other channel is read.
    pub channels: Vec<ChannelId>,
    /// Empty means every full member of the channel.
    pub approvers: Vec<UserId>,
    pub admins: Vec<UserId>,
    pub api_url: Url,
}

impl Default for SlackSettings {
    fn default() -> Self {
        let api_url = Url::parse("https://slack.com/api").expect("the address is valid");
        Self { channels: Vec::new(), approvers: Vec::new(), admins: Vec::new(), api_url }
    }
}

#[derive(Clone)]
struct Bot(Arc<Parts>);

struct Parts {
    studio: Studio,
    db: Db,
    language: Language,
    settings: SlackSettings,
    api: Api,
    me: Identity,
    people: people::Directory,
    /// Raised at each connection, to catch up on the gap before it.
    connected: Notify,
    /// Raised when posts have arrived without their events.
    gone_deaf: Notify,
    catching_up: AtomicBool,
}

impl std::ops::Deref for Bot {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

/// Serves Slack until dropped. It returns only if it cannot start.
pub async fn serve(app: App, secrets: &Secrets) -> anyhow::Result<()> {
    let (studio, settings) = (app.studio, app.settings.slack);
    let store = studio.store.clone();
    // Slack hands each event to only one connection, so a second bot would steal half of them.
    let _only_one = Lock::try_take(&store.home.lock("run"))?.with_context(|| {
        format!("another `kinreel run` is already running on {}", store.home.root().display())
    })?;
    let (api, me) = start::sign_in_patiently(&settings, secrets).await?;
    let bot = Bot(Arc::new(Parts {
        db: store.db.clone(),
        language: studio.settings.language,
        studio,
        settings,
        api,
        me,
        people: people::Directory::default(),
        connected: Notify::new(),
        gone_deaf: Notify::new(),
        catching_up: AtomicBool::new(false),
    }));

    let mut tasks = tokio::task::JoinSet::new();
    // The second of each keeps one slow call from holding up other lanes.
    for _ in 0..2 {
        tasks.spawn(Worker::<inbox::Incoming, _>::new(&store, bot.clone()).serve());
        tasks.spawn(Worker::<outbox::Outgoing, _>::new(&store, bot.clone()).serve());
    }
    tasks.spawn(Worker::<intake::Intake, _>::new(&store, bot.clone()).serve());
    tasks.spawn(Worker::<outbox::Preview, _>::new(&store, bot.clone()).serve());
    tasks.spawn(Worker::<Notice, _>::new(&store, bot.clone()).serve());
    tasks.spawn(bot.studio.clone().work());
    tasks.spawn(bot.clone().keep_up());
    tasks.spawn(bot.stay_connected());
    tasks.join_next().await.transpose()?;
    anyhow::bail!("part of the bot stopped unexpectedly")
}

/// The real time, for comparing with Slack's. The studio's own clock may be a test's.
fn slack_now() -> store::Millis {
    jiff::Timestamp::now().into()
}
