//! The files that a model is held against, and what they come to once the model is known.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cadreview_drawing::{Form, Reader, Sheet, Unit, is_drawing_file, read_drawing};
use cadreview_geometry::{Mesh, is_mesh_file, read_mesh};
use cadreview_protocol::result::{self, Reviewed, Verdict, ViewKind};
use cadreview_task::{Code, Deadline, Error, Result};
use cadreview_views::{Photo, Sieve, Tracing};
use itertools::Itertools;
use rayon::prelude::*;

use crate::drawing::{Callout, Check, lay};
use crate::lineup::Lineup;
use crate::model::Model;
use crate::numbers::roundest;
use crate::reference::{Freedom, Picture, Reference, Shape, View};
use crate::solid::Brep;

/// A B-rep resolves this share of its diagonal, and at best this many millimetres.
const BREP_TOLERANCE: (f64, f64) = (2e-4, 0.02);

/// One file, read.
#[derive(Clone)]
pub struct Given {
    pub(crate) file: PathBuf,
    pub(crate) content: Content,
    kind: &'static str,
    ignored_mm: f64,
}

#[derive(Clone)]
pub(crate) enum Content {
    Single(Arc<Reference>),
    Drawing(Arc<[Sheet]>),
}

impl Given {
    pub fn read(
        path: &Path,
        tolerance: Option<f64>,
        reader: Reader,
        sieve: Option<Sieve>,
        deadline: Deadline,
    ) -> Result<Given> {
        let drawing = |sheets: Arc<[Sheet]>| Given {
            file: path.into(),
            content: Content::Drawing(sheets),
            kind: "drawing",
            ignored_mm: tolerance.unwrap_or_default(),
        };
        if is_mesh_file(path) {
            return Ok(Given::of_mesh(path, read_mesh(path)?, tolerance));
        } else if is_drawing_file(path) {
            let sheets = read_drawing(path, reader, deadline)?;
            let picture = sheets.iter().exactly_one().ok().and_then(Sheet::as_picture);
            return Ok(match picture.and_then(|picture| Tracing::new(&picture, false, sieve)) {
                Some(tracing) => Given::of_tracing(path, tracing, tolerance),
                None => drawing(sheets.into()),
            });
        }
        let photo = Photo::read(path)?;
        if let Some(sheet) = Sheet::in_picture(&photo, reader)? {
            return Ok(drawing([sheet].into()));
        }
        let blank = || Error::in_file(Code::BadFile, path, "the picture is blank: it shows no object");
        Ok(Given::of_tracing(path, photo.unframed().traced(sieve).ok_or_else(blank)?, tolerance))
    }

    fn single(path: &Path, kind: &'static str, reference: Reference) -> Given {
        Given { file: path.into(), content: Content::Single(reference.into()), kind, ignored_mm: 0.0 }
    }

    pub fn of_mesh(path: &Path, mesh: Mesh, tolerance: Option<f64>) -> Given {
        Given::single(path, "mesh", Reference::Shape(Shape::new(mesh, tolerance)))
    }

    pub fn of_tracing(path: &Path, tracing: Tracing, tolerance: Option<f64>) -> Given {
        let kind = if tracing.shaded { "shaded picture" } else { "line drawing" };
        Given::single(path, kind, Reference::Picture(Picture::new(tracing, tolerance.unwrap_or_default())))
    }

    pub fn of_brep(path: &Path, brep: Brep, tolerance: Option<f64>) -> Given {
        let tolerance = tolerance.unwrap_or((BREP_TOLERANCE.0 * brep.model.diagonal()).max(BREP_TOLERANCE.1));
        Given::single(path, "solid", Reference::Shape(Shape::of_model(brep.model, Some(tolerance))))
    }

    /// Whether both come from one reading of a file.
    pub(crate) fn is_same(&self, other: &Given) -> bool {
        match (&self.content, &other.content) {
            (Content::Single(own), Content::Single(other)) => Arc::ptr_eq(own, other),
            (Content::Drawing(own), Content::Drawing(other)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }

    pub(crate) fn is_shaded(&self) -> bool {
        matches!(&self.content, Content::Single(it) if matches!(&**it, Reference::Picture(picture) if picture.tracing.shaded))
    }

    /// Whether it may show true circles where a program has facets.
    pub(crate) fn has_true_curves(&self) -> bool {
        match &self.content {
            Content::Drawing(sheets) => {
                sheets.iter().flat_map(|sheet| &sheet.views).any(|view| !view.circles.is_empty())
            }
            Content::Single(_) => self.kind == "solid",
        }
    }

    /// Whether its curves are surely meant to be round. A picture may just as well be of the facets.
    pub(crate) fn has_exact_curves(&self) -> bool {
        let Content::Drawing(sheets) = &self.content else { return self.has_true_curves() };
        let is_exact = |sheet: &Sheet| {
            sheet.page.scan.is_none() || sheet.dimensions.iter().any(|it| matches!(it.form, Form::Round(_)))
        };
        self.has_true_curves() && sheets.iter().any(is_exact)
    }
}

/// Where a reference comes from: the number of its file, and those of its page and view, all from 0.
#[derive(Clone, Copy, PartialEq)]
pub struct Origin {
    pub given: usize,
    pub view: Option<(usize, usize)>,
}

#[derive(Clone, Default)]
pub struct Evidence<'g> {
    pub givens: &'g [Given],
    /// One for each picture, shape and view that was lined up.
    pub references: Vec<Arc<Reference>>,
    pub origins: Vec<Origin>,
    pub callouts: Vec<Callout<'g>>,
    /// For each file.
    views: Vec<Vec<result::View>>,
    /// For each page of each drawing in turn.
    units: Vec<Unit>,
}

impl<'g> Evidence<'g> {
    pub fn new(givens: &'g [Given], model: &Model, deadline: Deadline) -> Self {
        let mut evidence = Evidence { givens, ..Evidence::default() };
        for (given, file) in givens.iter().enumerate() {
            evidence.views.push(Vec::new());
            match &file.content {
                Content::Single(reference) => {
                    evidence.references.push(reference.clone());
                    evidence.origins.push(Origin { given, view: None });
                }
                Content::Drawing(sheets) => evidence.add_drawing(given, sheets, model, deadline),
            }
        }
        let mut evidence = evidence.of(givens);
        evidence.grant_leeways(model);
        evidence
    }

    /// The same views, with the dimensions of these files, which are the ones that they were laid out from or none.
    pub fn of(self, givens: &[Given]) -> Evidence<'_> {
        let Evidence { references, origins, views, units, .. } = self;
        let pages = givens.iter().enumerate().flat_map(|(given, file)| {
            let sheets = if let Content::Drawing(sheets) = &file.content { &sheets[..] } else { &[] };
            sheets.iter().enumerate().map(move |(page, sheet)| (given, page, sheet))
        });
        let mut callouts = Vec::new();
        for ((given, page, sheet), &unit) in pages.zip(&units) {
            callouts.extend(sheet.dimensions.iter().map(|dimension| {
                let origin = Origin { given, view: dimension.view.map(|view| (page, view)) };
                let reference = origins.iter().position(|other| *other == origin);
                Callout { dimension, sheet, unit, source: (given, page), reference }
            }));
        }
        Evidence { givens, references, origins, callouts, views, units }
    }

    fn add_drawing(&mut self, given: usize, sheets: &'g [Sheet], model: &Model, deadline: Deadline) {
        for (page, laid) in lay(sheets, model, self.givens[given].ignored_mm, deadline).into_iter().enumerate() {
            for (view, picture) in laid.pictures.into_iter().enumerate() {
                self.origins.extend(picture.is_some().then_some(Origin { given, view: Some((page, view)) }));
                self.references.extend(picture.map(|picture| Reference::Picture(picture).into()));
            }
            self.views[given].extend(laid.views);
            self.units.push(laid.unit);
        }
    }

    fn grant_leeways(&mut self, model: &Model) {
        let of_reference = |(n, reference): (usize, &Arc<Reference>)| {
            let own = self.callouts.iter().filter(|callout| callout.reference == Some(n)).collect_vec();
            let calipers =
                reference.home().filter(|_| !own.is_empty()).and_then(|view| Callout::calipers(&view, model));
            calipers
                .iter()
                .flat_map(|calipers| {
                    own.iter().flat_map(move |callout| callout.leeways(calipers, &callout.check(Some(calipers), None)))
                })
                .collect_vec()
        };
        let leeways: Vec<_> = self.references.par_iter().enumerate().flat_map_iter(of_reference).collect();
        for reference in self.references.iter_mut().filter_map(Arc::get_mut) {
            if let Reference::Picture(picture) = reference {
                picture.leeways.clone_from(&leeways);
            }
        }
    }

    /// One for each callout.
    pub fn checks(&self, lineup: &Lineup, model: &Model) -> Vec<Check> {
        let is_wanted = |n: usize| self.callouts.iter().any(|callout| callout.reference == Some(n));
        let calipers: Vec<_> = lineup
            .0
            .par_iter()
            .enumerate()
            .map(|(n, it)| is_wanted(n).then(|| Callout::calipers(&it.view, model))?)
            .collect();
        let check = |callout: &Callout| match callout.reference {
            Some(n) => callout.check(calipers[n].as_ref(), Some(&lineup.0[n].comparison)),
            None => callout.check(None, None),
        };
        self.callouts.par_iter().map(check).collect()
    }

    /// The result if a drawing gave nothing to compare.
    pub fn refusal(&self) -> Option<Reviewed> {
        let empty = (0..self.givens.len()).find(|&given| self.origins.iter().all(|origin| origin.given != given))?;
        let reason = format!("No view of a part was found in {}.", self.givens[empty].file.display());
        let references = self.described(None);
        Some(Reviewed { reason: Some(reason), references, ..Reviewed::new(Verdict::Inconclusive) })
    }

    pub fn described(&self, lineup: Option<&Lineup>) -> Vec<result::Reference> {
        let agreement = |wanted: &dyn Fn(&Origin) -> bool| {
            let own = lineup?
                .0
                .iter()
                .zip(&self.origins)
                .filter(|(_, origin)| wanted(origin))
                .map(|(sighting, _)| sighting.clone());
            Some(Lineup(own.collect()))
                .filter(|own| !own.0.is_empty())
                .map(|own| (own.agreement() * 1000.0).round() / 1000.0)
        };
        let each = self.givens.iter().zip(&self.views).enumerate().map(|(given, (file, views))| {
            let measured = |view: &result::View| result::View {
                agreement: agreement(&|origin| *origin == Origin { given, view: Some((view.page - 1, view.view - 1)) }),
                ..view.clone()
            };
            result::Reference {
                file: file.file.display().to_string(),
                kind: file.kind.to_owned(),
                agreement: agreement(&|origin| origin.given == given).unwrap_or_default(),
                views: views.iter().map(measured).collect(),
            }
        });
        each.collect()
    }

    /// `after` are the checks of the fixed model.
    pub fn dimensions(&self, checks: &[Check], after: Option<&[Check]>) -> Vec<result::Dimension> {
        let each = self.callouts.iter().zip(checks).enumerate().map(|(n, (callout, check))| {
            let (dimension, in_mm) = (callout.dimension, |size: f64| rounded(size * callout.unit.millimetres()));
            result::Dimension {
                file: self.givens[callout.source.0].file.display().to_string(),
                page: callout.source.1 + 1,
                view: dimension.view.map(|view| view + 1),
                text: dimension.text.clone(),
                status: check.status,
                expected: (!matches!(dimension.kind, cadreview_drawing::Kind::Other))
                    .then(|| rounded(callout.expected())),
                tolerance: Some(dimension.limits).filter(|limits| *limits != [0.0; 2]).map(|limits| limits.map(in_mm)),
                drawn: (dimension.overridden && !matches!(dimension.form, Form::Unchecked(_)))
                    .then(|| in_mm(dimension.drawn)),
                measured: check.measured().map(rounded),
                fixed: after
                    .and_then(|after| after[n].measured())
                    .map(rounded)
                    .filter(|fixed| Some(*fixed) != check.measured().map(rounded)),
                note: check
                    .count
                    .map(|count| format!("the model has {count} of {}", dimension.count))
                    .or(check.reason.map(String::from)),
            }
        });
        each.collect()
    }

    /// Whether a large view with dimensions of its own was left out of a page that shows the model.
    pub fn has_gap(&self) -> bool {
        self.callouts.iter().filter(|callout| callout.reference.is_none()).any(
            |Callout { dimension, sheet, source, .. }| {
                let is_on_page = |origin: &Origin| origin.view.is_some_and(|view| (origin.given, view.0) == *source);
                let is_main = |view: &cadreview_drawing::View| {
                    view.rim.is_none()
                        && view.scale == sheet.scale
                        && view.bounds.diagonal() > sheet.views[0].bounds.diagonal() / 3.0
                };
                matches!(dimension.form, Form::Linear { .. })
                    && dimension.view.is_some_and(|view| is_main(&sheet.views[view]))
                    && self.origins.iter().any(is_on_page)
            },
        )
    }

    /// What a verdict leaves out.
    pub fn caveats(&self, lineup: &Lineup) -> Vec<String> {
        let each =
            self.givens.iter().zip(&self.views).enumerate().filter(|(_, (_, views))| !views.is_empty()).flat_map(
                |(given, (file, views))| {
                    let own = lineup.0.iter().zip(&self.origins).filter(|(_, origin)| origin.given == given);
                    let is_scaled = own
                        .into_iter()
                        .any(|(it, _)| matches!(it.view, View::Picture(view) if view.rules.freedom == Freedom::Shift))
                        || self.callouts.iter().any(|callout| {
                            callout.source.0 == given && callout.reference.is_some() && callout.sheet.scale.is_some()
                        });
                    let size = |view: &result::View| (view.area[2] - view.area[0]).hypot(view.area[3] - view.area[1]);
                    let largest = views.iter().map(size).fold(0.0, f64::max);
                    let left = views
                        .iter()
                        .filter(|view| view.kind == ViewKind::Unknown && size(view) > largest / 3.0)
                        .collect_vec();
                    let (name, places) = (
                        file.file.display(),
                        left.iter().map(|view| format!("view {} of page {}", view.view, view.page)).join(", "),
                    );
                    [
                        (!is_scaled)
                            .then(|| format!("No dimension was read in {name}, so it does not tell the model's size.")),
                        (!left.is_empty())
                            .then(|| format!("In {name}, {places} could not be lined up and was left out.")),
                    ]
                },
            );
        each.flatten().collect()
    }
}

/// To a micrometre.
pub fn rounded(length: f64) -> f64 {
    roundest(length, 5e-4) + 0.0
}
