//! From a score for each patch to a box around the subject.

use serde::{Deserialize, Serialize};

use crate::siglip::GRID;

pub(crate) const PATCHES: usize = GRID * GRID;
/// A patch belongs to the subject above this share of the strongest patch's score.
const THRESHOLD: f32 = 0.3;

/// In fractions of the picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

pub(crate) struct Map(pub [f32; PATCHES]);

/// Each patch within one step, diagonals included, with its weight in a small blur.
fn neighbours(patch: usize) -> impl Iterator<Item = (usize, f32)> {
    let steps = |at: usize| [(at.saturating_sub(1), 0.25), (at, 0.5), ((at + 1).min(GRID - 1), 0.25)];
    steps(patch / GRID)
        .into_iter()
        .flat_map(move |(row, a)| steps(patch % GRID).map(|(column, b)| (row * GRID + column, a * b)))
}

impl Map {
    /// How unlike anything far from it each patch looks, from 0 to 1, given how alike each pair is.
    ///
    /// The model parks facts about the whole picture in patches of plain wall or lawn, which then
    /// score as "dog". Those have twins across the picture; an ear or a paw does not.
    pub fn distinctness(likeness: &[Vec<f32>]) -> Self {
        const FAR: usize = 5;
        Self(std::array::from_fn(|patch| {
            let is_far = |other: &usize| {
                (patch / GRID).abs_diff(other / GRID).pow(2) + (patch % GRID).abs_diff(other % GRID).pow(2)
                    > FAR * FAR
            };
            let twin = (0..PATCHES).filter(is_far).map(|other| likeness[patch][other]).fold(0.0, f32::max);
            ((0.72 - twin) / 0.25).clamp(0.05, 1.0)
        }))
    }

    fn smoothed(&self) -> [f32; PATCHES] {
        std::array::from_fn(|patch| neighbours(patch).map(|(other, weight)| self.0[other] * weight).sum())
    }

    pub fn peak(&self) -> f32 {
        self.smoothed().into_iter().fold(0.0, f32::max)
    }

    /// Around the strongest connected area, and any other with at least `rival` of its strength.
    pub fn bounds(&self, rival: f32) -> Option<Bounds> {
        let (smoothed, floor) = (self.smoothed(), self.peak() * THRESHOLD);
        let mut unvisited: [bool; PATCHES] =
            std::array::from_fn(|patch| smoothed[patch] > floor && self.0[patch] > floor);
        let mut areas = Vec::new();
        while let Some(seed) = unvisited.iter().position(|unvisited| *unvisited) {
            let (mut area, mut next) = (vec![seed], 0);
            unvisited[seed] = false;
            while let Some(&patch) = area.get(next) {
                area.extend(
                    neighbours(patch)
                        .map(|(other, _)| other)
                        .filter(|other| std::mem::take(&mut unvisited[*other])),
                );
                next += 1;
            }
            areas.push((area.iter().map(|patch| self.0[*patch]).sum::<f32>(), area));
        }
        let strongest = areas.iter().map(|(strength, _)| *strength).fold(0.0, f32::max);
        let patches =
            areas.iter().filter(|(strength, _)| *strength >= strongest * rival).flat_map(|(_, area)| area);
        let (columns, rows) = (patches.clone().map(|patch| patch % GRID), patches.map(|patch| patch / GRID));
        let fraction = |edge: usize| edge as f64 / GRID as f64;
        Some(Bounds {
            left: fraction(columns.clone().min()?),
            top: fraction(rows.clone().min()?),
            right: fraction(columns.max()? + 1),
            bottom: fraction(rows.max()? + 1),
        })
    }
}
