//! A neural network with one hidden layer, trained on squared error by descent with momentum.

use super::theorist::Theorist;

const UNITS: usize = 8;
const EPOCHS: usize = 1000;
const RATE: f64 = 0.05;
const MOMENTUM: f64 = 0.9;

/// The weight into a hidden unit, its bias, and the weight out of it.
type Unit = [f64; 3];

/// y = bias + Σ out × tanh(in × x + bias)
#[derive(Debug, Clone, Default)]
pub(super) struct Network {
    units: [Unit; UNITS],
    bias: f64,
}

impl Network {
    /// The output at `x`, and each hidden unit's activity.
    fn forward(&self, x: f64) -> (f64, [f64; UNITS]) {
        let activities = self.units.map(|[weight, bias, _]| libm::tanh(weight * x + bias));
        let outputs = self.units.iter().zip(activities).map(|([.., out], activity)| out * activity);
        (self.bias + outputs.sum::<f64>(), activities)
    }

    /// The gradient of half the mean squared error, in the shape of the network.
    fn gradient(&self, xs: &[f64], ys: &[f64]) -> Self {
        let mut gradient = Self::default();
        for (&x, y) in xs.iter().zip(ys) {
            let (output, activities) = self.forward(x);
            let miss = (output - y) / xs.len() as f64;
            gradient.bias += miss;
            for ((sum, [.., out]), activity) in
                gradient.units.iter_mut().zip(self.units).zip(activities)
            {
                let inner = miss * out * (1.0 - activity * activity);
                *sum = [sum[0] + inner * x, sum[1] + inner, sum[2] + miss * activity];
            }
        }
        gradient
    }

    fn weights(&mut self) -> impl Iterator<Item = &mut f64> {
        self.units.as_flattened_mut().iter_mut().chain([&mut self.bias])
    }
}

impl Theorist for Network {
    fn fit(xs: &[f64], ys: &[f64], seed: u64) -> Self {
        let (mut network, mut velocity) = (Self::default(), Self::default());
        let rng = &mut evo_engine::stream(seed, 2, 0);
        network.weights().for_each(|weight| *weight = 0.5 * walk_gen::normal(rng));
        for _ in 0..EPOCHS {
            let mut gradient = network.gradient(xs, ys);
            for ((weight, speed), slope) in
                network.weights().zip(velocity.weights()).zip(gradient.weights())
            {
                *speed = MOMENTUM * *speed - RATE * *slope;
                *weight += *speed;
            }
        }
        network
    }

    fn predict(&self, xs: &[f64]) -> Vec<f64> {
        xs.iter().map(|&x| self.forward(x).0).collect()
    }
}

#[test]
fn the_gradient_matches_central_differences() {
    let (xs, ys) = ([-1.0, 0.3, 2.0], [0.5, -0.2, 1.0]);
    let network =
        Network { units: std::array::from_fn(|n| [0.1 * n as f64, -0.3, 0.7]), bias: 0.2 };
    let loss = |place: usize, step: f64| {
        let mut moved = network.clone();
        *moved.weights().nth(place).unwrap() += step;
        numerics::sum_pairs(&moved.predict(&xs), &ys, |a, b| (a - b) * (a - b)) / 6.0
    };
    for (place, slope) in network.gradient(&xs, &ys).weights().enumerate() {
        assert!((*slope - (loss(place, 1e-6) - loss(place, -1e-6)) / 2e-6).abs() < 1e-8);
    }
}
