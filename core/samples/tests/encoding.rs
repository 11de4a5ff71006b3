//! A network that is sure of every label must give back the generated part.

use cadreview_knit::encoding::{Labels, Layout, Sketch, decode, values};
use cadreview_knit::fit::tidied;
use cadreview_knit::{Borrowed, Prompt, lattice};
use cadreview_samples::generate;

fn sure_output(state: &[f32], labels: &Labels) -> Vec<f32> {
    let layout = Layout::current();
    let logit = |right: bool| if right { 0.0 } else { -30.0 };
    let mut output = Vec::new();
    for (slot, row) in state.chunks(layout.choices + layout.measures).enumerate() {
        output.extend(row[..layout.choices].iter().map(|choice| 30.0 * choice));
        for &code in &row[layout.choices..] {
            let bin = (code / layout.range as f32 + 1.0) / 2.0 * (layout.bins - 1) as f32;
            output.extend((0..layout.bins).map(|n| -((n as f32 - bin) / 0.6).powi(2) / 2.0));
        }
        for bits in &labels.pointers[slot * layout.measures..][..layout.measures] {
            output.extend((0..2 + layout.values).map(|n| logit(bits >> n & 1 == 1)));
        }
        for &extra in &labels.extras[slot * 3..][..3] {
            output.extend((0..1 + 2 * layout.values).map(|n| logit(n == usize::from(extra))));
        }
    }
    output
}

#[test]
fn decoding_undoes_encoding() {
    let (borrowed, mut rng) = (Borrowed::default(), fastrand::Rng::with_seed(0));
    let mut likenesses = Vec::new();
    for seed in 0..400 {
        let sample = generate(seed).sample;
        let Some(sketch) = Sketch::of(&sample.target) else { continue };
        let prompt = Prompt::parse(&sample.prompt);
        let values = values(&prompt, &sample.site);
        let output = sure_output(&sketch.state(), &sketch.labels(&values, &sample.addends));
        let decoded = tidied(&decode(&output, &values, &prompt, 0.1, &mut rng), &borrowed);
        let [ours, theirs] = [&decoded, &sample.target].map(|program| program.pieces(&borrowed));
        let offset = ours.bounds().centre() - theirs.bounds().centre();
        let inside =
            lattice(theirs.bounds(), 2000).map(|point| [ours.contains(&(point + offset)), theirs.contains(&point)]);
        let [both, either] =
            inside.fold([0.0; 2], |[both, either], [a, b]| [both + f64::from(a && b), either + f64::from(a || b)]);
        likenesses.push(both / either);
    }
    likenesses.sort_by(f64::total_cmp);
    assert!(likenesses.len() > 390 && likenesses[20] > 0.85 && likenesses[200] > 0.99, "{likenesses:.2?}");
}
