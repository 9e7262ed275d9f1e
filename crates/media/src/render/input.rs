//! The files that a timeline names, identified by content and checked against what the cuts ask of them.

use std::collections::HashMap;
use std::path::Path;

use rayon::prelude::*;

use super::Session;
use super::cache::hash_file;
use crate::timeline::{Cause, Cut, Fault, Part, Timeline};
use crate::{Error, Result, Source};

/// A cut may run this far past its clip's end, since people round lengths. The last frame stays.
const GRACE_SECONDS: f64 = 0.051;

pub(crate) struct Input {
    pub hash: String,
    pub source: Source,
}

pub(super) struct Inputs<'a>(HashMap<&'a Path, Input>);

impl<'a> Inputs<'a> {
    pub fn open(timeline: &'a Timeline, session: &Session) -> Result<Self> {
        let mut first_uses: Vec<(usize, &Path)> =
            timeline.cuts.iter().map(|cut| &*cut.source).enumerate().collect();
        let mut seen = std::collections::HashSet::new();
        first_uses.retain(|(_, path)| seen.insert(*path));
        let open = |&(index, path): &(usize, &'a Path)| {
            Ok((path, Input::open(path, session).map_err(|error| Part::Cut(index).blame(path, error))?))
        };
        // Collected in two steps so that, of several faults, the earliest cut's is reported.
        let opened: Vec<Result<_>> = first_uses.par_iter().map(open).collect();
        let inputs = Self(opened.into_iter().collect::<Result<_>>()?);
        for (index, (cut, input)) in timeline.cuts.iter().zip(inputs.by_cut(timeline)).enumerate() {
            check_range(cut, &input.source, Part::Cut(index))?;
        }
        Ok(inputs)
    }

    pub fn by_cut(&self, timeline: &Timeline) -> Vec<&Input> {
        timeline.cuts.iter().filter_map(|cut| self.0.get(&*cut.source)).collect()
    }
}

impl Input {
    fn open(path: &Path, session: &Session) -> Result<Self> {
        let hash = hash_file(path)?;
        let probed = session.cached(&("probe", &hash), |output| {
            Ok(std::fs::write(output, serde_json::to_vec(&Source::probe(path)?).map_err(Error::compose)?)?)
        })?;
        Ok(Self { source: serde_json::from_slice(&std::fs::read(probed)?).map_err(Error::compose)?, hash })
    }
}

fn check_range(cut: &Cut, source: &Source, part: Part) -> Result<(), Fault> {
    let needed = cut.start + cut.seconds * cut.speed();
    match source {
        Source::Clip(clip) if needed > clip.seconds() + GRACE_SECONDS => Err(Fault {
            part,
            cause: Cause::PastTheEnd { source_file: cut.source.clone(), needed, available: clip.seconds() },
        }),
        Source::Photo(_) if cut.start != 0.0 || cut.speed() != 1.0 => Err(part
            .invalid(format!("`start` and `speed` are for clips, and {} is a photo", cut.source.display()))),
        _ => Ok(()),
    }
}
