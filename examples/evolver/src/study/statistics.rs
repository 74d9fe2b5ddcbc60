//! Means, spreads and least squares.

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The sample standard deviation, which needs two values.
pub fn deviation(values: &[f64]) -> Option<f64> {
    let centre = mean(values);
    let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
    (values.len() > 1).then(|| (squares / (values.len() - 1) as f64).sqrt())
}

pub struct Fit {
    pub intercept: f64,
    pub slope: f64,
    pub slope_error: f64,
    pub residual_error: f64,
}

/// The least-squares line. Its errors need three points.
pub fn fit(points: &[(f64, f64)]) -> Option<Fit> {
    let freedom = points.len().checked_sub(2).filter(|&freedom| freedom > 0)?;
    let (xs, ys): (Vec<_>, Vec<_>) = points.iter().copied().unzip();
    let (mean_x, mean_y) = (mean(&xs), mean(&ys));
    let spread: f64 = xs.iter().map(|x| (x - mean_x).powi(2)).sum();
    let slope = points.iter().map(|(x, y)| (x - mean_x) * (y - mean_y)).sum::<f64>() / spread;
    let intercept = mean_y - slope * mean_x;
    let residuals: f64 = points.iter().map(|(x, y)| (y - intercept - slope * x).powi(2)).sum();
    let residual_error = (residuals / freedom as f64).sqrt();
    Some(Fit { intercept, slope, slope_error: residual_error / spread.sqrt(), residual_error })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_worked_on_paper() {
        let line = fit(&[(0.0, 1.0), (1.0, 3.0), (2.0, 2.0), (3.0, 6.0)]).unwrap();
        let found = [line.intercept, line.slope, line.residual_error.powi(2), line.slope_error.powi(2)];
        for (found, expected) in found.into_iter().zip([0.9, 1.4, 2.1, 0.42]) {
            assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
        }
        assert!(fit(&[(0.0, 1.0), (1.0, 3.0)]).is_none());
    }

    #[test]
    fn deviation_is_that_of_a_sample() {
        assert_eq!(deviation(&[1.0, 3.0, 5.0]), Some(2.0));
        assert_eq!(deviation(&[1.0]), None);
    }
}
