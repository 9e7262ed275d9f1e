//! Fetches the model once: resumable, verified by hash, and by one process at a time.

use std::fs::{self, File, TryLockError};
use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use reqwest::StatusCode;
use reqwest::header::RANGE;
use sha2::{Digest, Sha256};

pub const MODEL: &str = "google/siglip2-base-patch16-224";
const REVISION: &str = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2";

pub(crate) struct ModelFile {
    pub name: &'static str,
    bytes: u64,
    sha256: &'static str,
}

pub(crate) const TOKENIZER: ModelFile = ModelFile {
    name: "tokenizer.json",
    bytes: 34_363_039,
    sha256: "cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322",
};
pub(crate) const WEIGHTS: ModelFile = ModelFile {
    name: "model.safetensors",
    bytes: 1_500_800_904,
    sha256: "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
};
pub const DOWNLOAD_BYTES: u64 = TOKENIZER.bytes + WEIGHTS.bytes;

pub fn is_present(folder: &Path) -> bool {
    TOKENIZER.is_in(folder) && WEIGHTS.is_in(folder)
}

/// `progress` is told how many bytes are there so far. `HF_ENDPOINT` names a mirror of the hub.
pub async fn download(folder: &Path, progress: impl Fn(u64)) -> anyhow::Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let lock = File::create(folder.join("download.lock"))?;
    while let Err(error) = lock.try_lock() {
        ensure!(matches!(error, TryLockError::WouldBlock), error);
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
    let client = reqwest::Client::builder()
        .connect_timeout(Duration::from_secs(15))
        .read_timeout(Duration::from_secs(300));
    let (client, mut before) = (client.build()?, 0);
    for file in [TOKENIZER, WEIGHTS] {
        if !file.is_in(folder) {
            let url = format!("{}/{MODEL}/resolve/{REVISION}/{}", hub.trim_end_matches('/'), file.name);
            let fetched = file.fetch(client.get(url), folder, |bytes| progress(before + bytes)).await;
            fetched.with_context(|| format!("cannot download {} of {MODEL}", file.name))?;
        }
        before += file.bytes;
    }
    Ok(())
}

impl ModelFile {
    fn is_in(&self, folder: &Path) -> bool {
        folder.join(self.name).metadata().is_ok_and(|file| file.len() == self.bytes)
    }

    async fn fetch(
        &self,
        request: reqwest::RequestBuilder,
        folder: &Path,
        progress: impl Fn(u64),
    ) -> anyhow::Result<()> {
        let path = folder.join(format!("{}.part", self.name));
        let mut part = File::options().create(true).append(true).open(&path)?;
        let mut have = part.metadata()?.len();
        if have < self.bytes {
            let request = if have > 0 { request.header(RANGE, format!("bytes={have}-")) } else { request };
            let mut response = request.send().await?.error_for_status()?;
            if response.status() != StatusCode::PARTIAL_CONTENT {
                part.set_len(0)?;
                have = 0;
            }
            while let Some(chunk) = response.chunk().await?.filter(|_| have < self.bytes) {
                part.write_all(&chunk)?;
                have += chunk.len() as u64;
                progress(have);
            }
        }
        let finished = path.clone();
        let found =
            tokio::task::spawn_blocking(move || part.sync_all().and_then(|()| sha256(&finished))).await??;
        if found != self.sha256 {
            fs::remove_file(&path)?;
            anyhow::bail!("what arrived is not the file that was published");
        }
        Ok(fs::rename(path, folder.join(self.name))?)
    }
}

fn sha256(path: &Path) -> std::io::Result<String> {
    let (mut file, mut digest, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 20]);
    while let read @ 1.. = file.read(&mut buffer)? {
        digest.update(&buffer[..read]);
    }
    Ok(hex::encode(digest.finalize()))
}
