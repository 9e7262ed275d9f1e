//! A picture as the encoder takes it: planar 4:2:0, BT.709, video range.

use image::{GrayImage, RgbImage};
use yuv::{
    BufferStoreMut, YuvConversionMode, YuvPlanarImage, YuvPlanarImageMut, YuvRange, YuvStandardMatrix,
};

use crate::geometry::Rect;
use crate::{Error, Result, Size};

/// How many luma pixels lie along one sample of each plane.
pub(crate) const SUBSAMPLING: [u32; 3] = [1, 2, 2];

#[derive(Clone)]
pub(crate) struct Frame {
    pub size: Size,
    pub bytes: Vec<u8>,
}

impl Frame {
    pub fn new(size: Size) -> Self {
        let size = size.even();
        Self { size, bytes: vec![0; size.pixels() as usize * 3 / 2] }
    }

    /// `rgb` must have even sides.
    pub fn from_rgb(rgb: &RgbImage) -> Result<Self> {
        let (width, height) = rgb.dimensions();
        let mut frame = Self::new(Size::new(width, height));
        let [y_plane, u_plane, v_plane] = frame.planes_mut().map(BufferStoreMut::Borrowed);
        let (y_stride, u_stride, v_stride) = (width, width / 2, width / 2);
        let mut planes =
            YuvPlanarImageMut { y_plane, y_stride, u_plane, u_stride, v_plane, v_stride, width, height };
        let (range, matrix) = (YuvRange::Limited, YuvStandardMatrix::Bt709);
        yuv::rgb_to_yuv420(&mut planes, rgb, width * 3, range, matrix, YuvConversionMode::Balanced)
            .map_err(Error::compose)?;
        Ok(frame)
    }

    pub fn to_rgb(&self) -> Result<RgbImage> {
        let (Size { width, height }, [y_plane, u_plane, v_plane]) = (self.size, self.planes());
        let (y_stride, u_stride, v_stride) = (width, width / 2, width / 2);
        let planes =
            YuvPlanarImage { y_plane, y_stride, u_plane, u_stride, v_plane, v_stride, width, height };
        let mut rgb = RgbImage::new(width, height);
        yuv::yuv420_to_rgb(&planes, &mut rgb, width * 3, YuvRange::Limited, YuvStandardMatrix::Bt709)
            .map_err(Error::compose)?;
        Ok(rgb)
    }

    pub fn planes(&self) -> [&[u8]; 3] {
        let (luma, chroma) = self.bytes.split_at(self.size.pixels() as usize);
        let (u, v) = chroma.split_at(chroma.len() / 2);
        [luma, u, v]
    }

    pub fn planes_mut(&mut self) -> [&mut [u8]; 3] {
        let (luma, chroma) = self.bytes.split_at_mut(self.size.pixels() as usize);
        let (u, v) = chroma.split_at_mut(chroma.len() / 2);
        [luma, u, v]
    }

    pub fn rect(&self) -> Rect {
        Rect { x: 0, y: 0, size: self.size }
    }

    /// Moves toward `other`, of the same size, by `amount` from 0 to 1.
    pub fn mix(&mut self, other: &Self, amount: f64) {
        let weight = (amount * 256.0) as u16;
        for (own, &theirs) in self.bytes.iter_mut().zip(&other.bytes) {
            *own = ((u16::from(*own) * (256 - weight) + u16::from(theirs) * weight + 128) >> 8) as u8;
        }
    }

    /// Meant for small frames, which are then enlarged.
    pub fn blur(&mut self, sigma: f32) {
        let size = self.size;
        for (plane, step) in self.planes_mut().into_iter().zip(SUBSAMPLING) {
            if let Some(image) = GrayImage::from_raw(size.width / step, size.height / step, plane.to_vec()) {
                plane.copy_from_slice(&image::imageops::blur(&image, sigma / step as f32));
            }
        }
    }

    pub fn dim(&mut self, brightness: f32) {
        for luma in self.planes_mut()[0].iter_mut() {
            *luma = (16.0 + (f32::from(*luma) - 16.0) * brightness) as u8;
        }
    }
}
