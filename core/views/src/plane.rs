//! One number per pixel, and the filters that tracing needs.

#[derive(Clone)]
pub struct Plane {
    pub width: usize,
    pub height: usize,
    pub values: Vec<f32>,
}

impl Plane {
    pub fn from_fn(width: usize, height: usize, value: impl Fn(usize, usize) -> f32) -> Plane {
        let mut values = Vec::with_capacity(width * height);
        for y in 0..height {
            values.extend((0..width).map(|x| value(x, y)));
        }
        Plane { width, height, values }
    }

    /// Beyond the border, the border's value.
    #[inline]
    pub fn near(&self, x: usize, y: usize, dx: isize, dy: isize) -> f32 {
        let (x, y) =
            (x.saturating_add_signed(dx).min(self.width - 1), y.saturating_add_signed(dy).min(self.height - 1));
        self.values[y * self.width + x]
    }

    #[inline]
    pub fn at(&self, x: usize, y: usize) -> f32 {
        self.values[y * self.width + x]
    }

    /// Interpolates, with pixel centres at whole coordinates.
    pub fn between(&self, x: f32, y: f32) -> f32 {
        let (i, j) = (x as usize, y as usize);
        let (u, v) = ((x - i as f32).max(0.0), (y - j as f32).max(0.0));
        let row = |dy| self.near(i, j, 0, dy) * (1.0 - u) + self.near(i, j, 1, dy) * u;
        row(0) * (1.0 - v) + row(1) * v
    }

    pub fn blurred(&self, sigma: f32) -> Plane {
        let reach = (sigma * 2.5).ceil() as isize;
        let bell: Vec<f32> = (-reach..=reach).map(|i| (-0.5 * (i as f32 / sigma).powi(2)).exp()).collect();
        let total: f32 = bell.iter().sum();
        self.swept(reach, 0.0, |sum, value, tap| sum + value * bell[tap] / total)
    }

    /// The least value within `reach` pixels.
    pub fn eroded(&self, reach: isize) -> Plane {
        self.swept(reach, f32::INFINITY, |least, value, _| least.min(value))
    }

    /// The greatest value within `reach` pixels.
    pub fn dilated(&self, reach: isize) -> Plane {
        self.swept(reach, f32::NEG_INFINITY, |most, value, _| most.max(value))
    }

    /// Folds a window along the rows and then down the columns, a whole row at a time so that it vectorises.
    fn swept(&self, reach: isize, start: f32, fold: impl Fn(f32, f32, usize) -> f32) -> Plane {
        let (width, height, reach) = (self.width, self.height, reach as usize);
        let merge = |into: &mut [f32], from: &[f32], tap| {
            into.iter_mut().zip(from).for_each(|(sum, &value)| *sum = fold(*sum, value, tap));
        };
        let mut along = vec![start; self.values.len()];
        for (row, into) in self.values.chunks(width).zip(along.chunks_mut(width)) {
            let padded = [&vec![row[0]; reach], row, &vec![row[width - 1]; reach]].concat();
            (0..=2 * reach).for_each(|tap| merge(into, &padded[tap..], tap));
        }
        let mut values = vec![start; self.values.len()];
        for (y, into) in values.chunks_mut(width).enumerate() {
            for tap in 0..=2 * reach {
                merge(into, &along[(y + tap).saturating_sub(reach).min(height - 1) * width..], tap);
            }
        }
        Plane { width, height, values }
    }

    pub fn count_above(&self, level: f32) -> usize {
        self.values.iter().filter(|&&value| value > level).count()
    }
}
