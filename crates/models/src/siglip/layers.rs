//! The transformer that both towers are made of. Tensors are tokens by dimensions.

use candle_core::{Result, Tensor};
use fast_transpose::{FlipMode, FlopMode, transpose_plane_f32};
use rayon::prelude::*;

use super::fused;
use super::weights::Weights;
use crate::embedding::DIMENSIONS;

const LAYERS: usize = 12;
const HEADS: usize = 12;
const HEAD_WIDTH: usize = DIMENSIONS / HEADS;

pub(super) struct Linear {
    weight: Tensor,
    bias: Vec<f32>,
}

impl Linear {
    /// The weights are really transposed, once. A transposed view would be gathered again for every product.
    pub fn new(weight: &Tensor, bias: &Tensor) -> Result<Self> {
        let (outputs, inputs) = weight.flatten_from(1)?.dims2()?;
        let (stored, mut turned) = (weight.flatten_all()?.to_vec1()?, vec![0.0; inputs * outputs]);
        transpose_plane_f32(
            &stored,
            inputs,
            &mut turned,
            outputs,
            inputs,
            outputs,
            FlipMode::NoFlip,
            FlopMode::Flop,
        )
        .map_err(candle_core::Error::wrap)?;
        Ok(Self {
            weight: Tensor::from_vec(turned, (inputs, outputs), weight.device())?,
            bias: bias.to_vec1()?,
        })
    }

    pub fn load(weights: &Weights, name: &str) -> anyhow::Result<Self> {
        Ok(Self::new(&weights.tensor(&format!("{name}.weight"))?, &weights.tensor(&format!("{name}.bias"))?)?)
    }

    pub fn apply(&self, tokens: &Tensor) -> Result<Tensor> {
        fused::add_bias(tokens.matmul(&self.weight)?, &self.bias)
    }
}

pub(super) struct Norm {
    weight: Tensor,
    bias: Tensor,
}

impl Norm {
    pub fn load(weights: &Weights, name: &str) -> anyhow::Result<Self> {
        Ok(Self {
            weight: weights.tensor(&format!("{name}.weight"))?,
            bias: weights.tensor(&format!("{name}.bias"))?,
        })
    }

    pub fn apply(&self, tokens: &Tensor) -> Result<Tensor> {
        candle_nn::ops::layer_norm(tokens, &self.weight, &self.bias, 1e-6)
    }
}

/// A perceptron whose result is added to its input.
pub(super) struct Perceptron {
    norm: Norm,
    widen: Linear,
    narrow: Linear,
}

impl Perceptron {
    pub fn load(weights: &Weights, parent: &str, norm: &str) -> anyhow::Result<Self> {
        Ok(Self {
            norm: Norm::load(weights, &format!("{parent}.{norm}"))?,
            widen: Linear::load(weights, &format!("{parent}.mlp.fc1"))?,
            narrow: Linear::load(weights, &format!("{parent}.mlp.fc2"))?,
        })
    }

    pub fn apply(&self, tokens: &Tensor) -> Result<Tensor> {
        self.narrow.apply(&fused::gelu(self.widen.apply(&self.norm.apply(tokens)?)?)?)? + tokens
    }
}

pub(super) fn attend(queries: &Tensor, keys: &Tensor, values: &Tensor) -> Result<Tensor> {
    let by_head = |tokens: &Tensor| tokens.reshape(((), HEADS, HEAD_WIDTH))?.transpose(0, 1)?.contiguous();
    let shares =
        fused::softmax(by_head(queries)?.matmul(&by_head(keys)?.t()?)?, (HEAD_WIDTH as f32).sqrt().recip())?;
    shares.matmul(&by_head(values)?)?.transpose(0, 1)?.reshape(((), DIMENSIONS))
}

pub(super) struct Layer {
    norm: Norm,
    query: Linear,
    key: Linear,
    value: Linear,
    out: Linear,
    perceptron: Perceptron,
}

impl Layer {
    pub fn load_all(weights: &Weights, tower: &str) -> anyhow::Result<Vec<Self>> {
        let load = |index| {
            let name = format!("{tower}.encoder.layers.{index}");
            let projection = |part: &str| Linear::load(weights, &format!("{name}.self_attn.{part}_proj"));
            Ok(Self {
                norm: Norm::load(weights, &format!("{name}.layer_norm1"))?,
                query: projection("q")?,
                key: projection("k")?,
                value: projection("v")?,
                out: projection("out")?,
                perceptron: Perceptron::load(weights, &name, "layer_norm2")?,
            })
        };
        (0..LAYERS).into_par_iter().map(load).collect()
    }

    fn apply(&self, tokens: &Tensor) -> Result<Tensor> {
        let normed = self.norm.apply(tokens)?;
        let attended =
            attend(&self.query.apply(&normed)?, &self.key.apply(&normed)?, &self.value.apply(&normed)?)?;
        self.perceptron.apply(&(self.out.apply(&attended)? + tokens)?)
    }
}

pub(super) fn through(layers: &[Layer], tokens: Tensor) -> Result<Tensor> {
    layers.iter().try_fold(tokens, |tokens, layer| layer.apply(&tokens))
}
