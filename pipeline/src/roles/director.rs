//! The director decides how each panel is realised: with which footage, and whether the camera moves.

use anyhow::ensure;
use knowledge::ItemId;
use media::Kind;
use media::timeline::Move;
use serde::{Deserialize, Serialize};

use super::planner::Concept;
use super::storyboard::{Panel, Storyboard};
use super::writer::Script;
use crate::Studio;
use crate::brief::Brief;
use crate::steps::{Role, Stop};

#[derive(Serialize)]
pub(crate) struct Director<'a> {
    footage: Vec<(ItemId, Kind)>,
    panels: &'a [Panel],
    move_clips: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Direction {
    pub item: ItemId,
    /// Which stretch of a clip that is used more than once, and of how many.
    pub part: (usize, usize),
    pub panel: Panel,
}

impl<'a> Director<'a> {
    pub fn new(concept: &Concept, script: &Script, board: &'a Storyboard, brief: &Brief) -> Self {
        let footage = script
            .beats
            .iter()
            .map(|beat| &concept.footage[beat.footage])
            .map(|item| (item.id, item.facts.kind));
        Self { footage: footage.collect(), panels: &board.panels, move_clips: brief.move_clips }
    }
}

impl Role for Director<'_> {
    const NAME: &'static str = "director";
    type Output = Vec<Direction>;

    async fn perform(&self, _: &Studio) -> Result<Vec<Direction>, Stop> {
        let directions =
            self.footage.iter().zip(self.panels).enumerate().map(|(index, (&(item, kind), panel))| {
                let uses =
                    |shots: &[(ItemId, Kind)]| shots.iter().filter(|(other, _)| *other == item).count();
                let camera_move = match kind {
                    Kind::Photo => panel.camera_move,
                    Kind::Clip if self.move_clips => Move::PushIn,
                    Kind::Clip => Move::Still,
                };
                Direction {
                    item,
                    part: (uses(&self.footage[..index]), uses(&self.footage)),
                    panel: Panel { camera_move, ..*panel },
                }
            });
        Ok(directions.collect())
    }

    fn gate(&self, directions: &Vec<Direction>) -> anyhow::Result<()> {
        ensure!(directions.len() == self.footage.len(), "a beat has no shot");
        let repeats_a_photo = directions
            .iter()
            .zip(&self.footage)
            .any(|(direction, (_, kind))| *kind == Kind::Photo && direction.part.1 > 1);
        ensure!(!repeats_a_photo, "it shows a photo twice");
        Ok(())
    }

    fn summary(&self, directions: &Vec<Direction>) -> String {
        let shots = directions.iter().map(|it| format!("item {} {:?}", it.item, it.panel.camera_move));
        shots.collect::<Vec<_>>().join(", ")
    }
}
