//! Sources as a phone would save them, made from the small public files, with sensor grain added.

use std::path::Path;

use crate::support::{ffmpeg, measure, real};

const GRAIN: &str = "noise=alls=4:allf=t";
const SDR: &str = "-c:v libx264 -preset veryfast -g 30 -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc bt709";
const HLG: &str = "-c:v libx265 -preset ultrafast -b:v 9M -x265-params log-level=error:keyint=30 -tag:v hvc1 \
                   -colorspace bt2020nc -color_primaries bt2020 -color_trc arib-std-b67";
const TO_HLG: &str = "zscale=tin=bt709:pin=bt709:min=bt709:rin=tv:t=arib-std-b67:p=bt2020:m=bt2020nc:r=tv:npl=203,format=yuv420p10le";

/// Makes those that are not in `folder` yet.
pub fn make(folder: &Path) {
    let run = |name: &str, original: &str, arguments: &str| {
        if !folder.join(name).exists() {
            std::fs::copy(real(original), folder.join("original")).unwrap();
            measure(&mut ffmpeg(folder, &format!("-i original {arguments} {name}")));
            std::fs::remove_file(folder.join("original")).unwrap();
        }
    };
    for (name, original, size) in
        [("tall.jpg", "db-cat2_00.jpg", "3024:4032"), ("wide.jpg", "db-dog5_01.jpg", "4032:3024")]
    {
        let cover = format!("scale={size}:force_original_aspect_ratio=increase:flags=lanczos,crop={size}");
        run(name, &format!("pets/photos/{original}"), &format!("-vf {cover},{GRAIN} -q:v 3"));
    }
    let upright =
        |size: &str| format!("crop=ih*9/16:ih,scale={size}:flags=lanczos,{GRAIN},transpose=2,setsar=1");
    let sideways = |size: &str| format!("scale={size}:flags=lanczos,{GRAIN},setsar=1");
    for (name, original, filters, codec) in [
        ("portrait.mp4", "dog_coco_walking.mp4", upright("1080:1920"), format!("{SDR} -b:v 15M")),
        ("landscape.mp4", "dog_black_meadow.mp4", sideways("1920:1080"), format!("{SDR} -b:v 15M")),
        ("hlg.mov", "dog_fetch_path.mp4", format!("{},{TO_HLG}", upright("1080:1920")), HLG.to_owned()),
        ("portrait-4k.mp4", "dog_coco_walking.mp4", upright("2160:3840"), format!("{SDR} -b:v 45M")),
        ("landscape-4k.mp4", "dog_black_meadow.mp4", sideways("3840:2160"), format!("{SDR} -b:v 45M")),
    ] {
        if folder.join(name).exists() {
            continue;
        }
        let hiss = "-f lavfi -i anoisesrc=c=pink:a=0.05:r=48000:seed=1 -t 6 -map 0:v -map 1:a";
        let flat = format!("flat-{name}");
        run(&flat, &format!("pets/videos/{original}"), &format!("{hiss} -vf fps=30,{filters} {codec}"));
        // A phone stores a portrait clip on its side, with a rotation. This is ffmpeg 5's way to say so.
        let rotation = if filters.contains("transpose") { "-metadata:s:v rotate=270" } else { "" };
        measure(&mut ffmpeg(folder, &format!("-i {flat} -c copy {rotation} {name}")));
        std::fs::remove_file(folder.join(flat)).unwrap();
    }
}
