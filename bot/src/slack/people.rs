//! Who may do what.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::Bot;
use super::api::{Api, SlackError, field};
use super::wire::{ChannelId, Identity, User, UserId};

/// Long enough to cover a flurry of clicks, and short enough that a removal soon tells.
const REMEMBERED: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(super) struct Directory {
    members: Granted<(ChannelId, UserId)>,
    approvers: Granted<UserId>,
}

/// Only a yes is remembered, so that someone who has just joined is not kept out.
struct Granted<K>(Mutex<HashMap<K, Instant>>);

impl<K> Default for Granted<K> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: std::hash::Hash + Eq> Granted<K> {
    async fn or_ask(
        &self,
        key: K,
        ask: impl Future<Output = Result<bool, SlackError>>,
    ) -> Result<bool, SlackError> {
        let granted = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if granted().get(&key).is_some_and(|at| at.elapsed() < REMEMBERED) {
            return Ok(true);
        }
        let answer = ask.await?;
        granted().extend(answer.then(|| (key, Instant::now())));
        Ok(answer)
    }
}

impl User {
    /// Not a guest, a bot, or someone from another organisation.
    pub fn is_full_member(&self, me: &Identity) -> bool {
        let is_ours = self.team_id.as_ref().is_none_or(|team| *team == me.team_id);
        is_ours
            && !(self.deleted
                || self.is_bot
                || self.is_restricted
                || self.is_ultra_restricted
                || self.is_stranger)
    }
}

impl Api {
    pub async fn user(&self, id: &UserId) -> Result<User, SlackError> {
        field(&self.get_waiting("users.info", &[("user", &id.0)]).await?, "user")
    }

    pub async fn members(&self, channel: &ChannelId) -> Result<Vec<UserId>, SlackError> {
        self.pages("conversations.members", &[("channel", &channel.0)], "members").await
    }
}

impl Bot {
    /// Anyone in a workspace can look into a public channel and press its buttons, so being seen
    /// there is not enough.
    pub(super) async fn is_family(&self, channel: &ChannelId, user: &UserId) -> Result<bool, SlackError> {
        if !self.settings.channels.contains(channel) {
            return Ok(false);
        }
        let ask = async {
            match self.api.members(channel).await {
                // Without the list, acting in the channel is all there is to go by. A veto must still get through.
                Err(error @ SlackError::Refused { .. }) => {
                    tracing::warn!("cannot list the channel's members: {error}");
                    Ok(true)
                }
                // A real list holds the bot at least, so an empty one is no list either.
                members => members.map(|members| members.is_empty() || members.contains(user)),
            }
        };
        self.people.members.or_ask((channel.clone(), user.clone()), ask).await
    }

    pub(super) async fn may_approve(&self, user: &UserId) -> Result<bool, SlackError> {
        if !self.settings.approvers.is_empty() && !self.settings.approvers.contains(user) {
            return Ok(false);
        }
        let ask = async {
            match self.api.user(user).await {
                Err(SlackError::Refused { .. }) => Ok(false),
                found => found.map(|user| user.is_full_member(&self.me)),
            }
        };
        self.people.approvers.or_ask(user.clone(), ask).await
    }
}
