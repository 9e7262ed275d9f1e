//! The rival: the same edit as one hand-written ffmpeg graph, at x264 `veryfast`, CRF 20.

use std::path::Path;
use std::process::Command;

use media::timeline::{Cut, FPS, Framing, Music, Timeline};

use crate::support::ffmpeg;

const FONT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/fonts/Nunito-Black.ttf");
const TONE_MAP: &str = "zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,tonemap=hable:desat=0,\
                        zscale=t=bt709:m=bt709:r=tv,format=yuv420p";

fn is_photo(cut: &Cut) -> bool {
    cut.source.extension().is_some_and(|extension| extension == "jpg")
}

fn picture(index: usize, cut: &Cut) -> String {
    let frames = cut.seconds * f64::from(FPS);
    let shaped = if is_photo(cut) {
        // zoompan moves in whole pixels, so it needs a picture twice the size to move smoothly.
        format!(
            "crop=ih*9/16:ih,scale=2160:3840,format=yuv420p,\
             zoompan=z=1+0.12*on/{frames}:x=iw/2-iw/zoom/2:y=ih/2-ih/zoom/2:d={frames}:s=1080x1920:fps={FPS}"
        )
    } else if cut.framing == Framing::Fit {
        format!(
            "scale=1080:-2,split[front{index}][back{index}];\
             [back{index}]crop=ih*9/16:ih,scale=135:240,gblur=sigma=6,scale=1080:1920:flags=bilinear[blur{index}];\
             [blur{index}][front{index}]overlay=0:(H-h)/2"
        )
    } else if cut.source.ends_with("hlg.mov") {
        TONE_MAP.to_owned()
    } else {
        "crop=ih*9/16:ih,scale=1080:1920".to_owned()
    };
    let caption = cut.caption.as_deref().unwrap_or_default();
    format!(
        "[{index}:v]{shaped},setsar=1,drawtext=fontfile={FONT}:text='{caption}':fontsize=80:fontcolor=white:borderw=7:x=(w-tw)/2:y=1320[picture{index}];"
    )
}

pub fn command(timeline: &Timeline, folder: &Path) -> Command {
    let (mut command, count) = (ffmpeg(folder, ""), timeline.cuts.len());
    let (mut graph, mut sounds, mut elapsed) = (String::new(), Vec::new(), 0.0);
    for (index, cut) in timeline.cuts.iter().enumerate() {
        if !is_photo(cut) {
            command.args(["-ss", &cut.start.to_string(), "-t", &cut.seconds.to_string()]);
            graph += &format!("[{index}:a]adelay={}:all=1[sound{index}];", elapsed * 1000.0);
            sounds.push(format!("[sound{index}]"));
        }
        command.arg("-i").arg(&cut.source);
        graph += &picture(index, cut);
        elapsed += cut.seconds;
    }
    let Some(Music::File(music)) = &timeline.music else { panic!("the edit needs a music file") };
    graph += &(0..count).map(|index| format!("[picture{index}]")).collect::<String>();
    graph += &format!(
        "concat={count}[picture];[{count}:a]atrim=end={elapsed},aresample=48000,afade=out:st={}:d=1.5[music];",
        elapsed - 1.5
    );
    graph += &format!(
        "[music]{}amix={}:duration=first:normalize=0,loudnorm=I=-14:TP=-1,aresample=48000[sound]",
        sounds.concat(),
        sounds.len() + 1
    );
    command.args(["-stream_loop", "3", "-i"]).arg(music).args(["-filter_complex", &graph]);
    command.args("-map [picture] -map [sound] -c:v libx264 -preset veryfast -crf 20 -c:a aac -b:a 192k -movflags +faststart graph.mp4".split(' '));
    command
}
