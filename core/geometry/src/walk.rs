//! Evaluates a tree, with OpenSCAD's rules for empty children and for children of the wrong dimension.

use cadreview_task::{Code, Error, Result};

use crate::cache::Entry;
use crate::extrude::{LinearExtrusion, revolve};
use crate::flat::{self, Outline, Outlines};
use crate::geometry::{Dimension, Geometry, Operation};
use crate::job::Job;
use crate::key::Key;
use crate::solid::Solid;
use crate::{Bounds, Kind, Mat4, Mesh, MeshError, Node, Vec3, files, limits, polyhedron, primitives, text};

type Walk<T> = std::result::Result<T, MeshError>;

/// Shapes of one dimension whose union is a subtree's geometry.
type Terms = Vec<Geometry>;

/// How far unions are left undone.
#[derive(Clone, Copy, PartialEq)]
enum Split {
    /// Around a variant's changes, so that each joins the finished rest in one boolean however deep it lies.
    AtChanges,
    /// Everywhere, for operations that distribute over a union.
    Fully,
}

impl Job<'_> {
    pub fn geometry(&self, node: &Node) -> Walk<Entry> {
        let terms = self.terms(node, Split::AtChanges)?;
        self.joined(terms).map_err(MeshError::at(node))
    }

    fn terms(&self, node: &Node, split: Split) -> Walk<Terms> {
        match &node.kind {
            Kind::Union => self.union(node, &node.children, None, split),
            Kind::Transform(matrix) if !matrix.iter().all(|x| x.is_finite()) => Ok(Vec::new()),
            Kind::Transform(matrix) => {
                let changed = self.is_changed(node.key()) && self.is_changed(Key::matrix(matrix));
                let terms = self.union(node, &node.children, None, split)?;
                let moved = terms.into_iter().map(|term| Ok(term.transformed(matrix)?.marked_changed(changed)));
                moved.collect::<Result<_>>().map_err(MeshError::at(node))
            }
            _ => {
                let changed = self.is_changed(node.key());
                let entry = self.cached(node.key(), changed, || self.build(node))?;
                Ok(entry.map(|geometry| geometry.marked_changed(changed)).into_iter().collect())
            }
        }
    }

    /// The union of the children that have the given dimension, or else that of the first.
    fn union(&self, parent: &Node, children: &[Node], dimension: Option<Dimension>, split: Split) -> Walk<Terms> {
        let unite = || {
            let (dimension, mut operands) = self.operands(children, dimension, split)?;
            match dimension {
                Some(_) if children.len() == 1 => Ok(operands.swap_remove(0)),
                Some(Dimension::Two) if split == Split::Fully => Ok(operands.concat()),
                Some(Dimension::Two) => flat_boolean(Operation::Union, &operands).map(|flat| vec![flat]),
                Some(Dimension::Three) => self.solid_terms(children, operands, split),
                None => Ok(Vec::new()),
            }
            .map_err(MeshError::at(parent))
        };
        if children.len() < 2 || split == Split::Fully || children.iter().any(|child| self.is_changed(child.key())) {
            return unite();
        }
        let key = Key::new("union").word(dimension.map_or(2, |d| d as u64)).nodes(children);
        Ok(self.cached(key, false, || Ok(unite()?.pop()))?.into_iter().collect())
    }

    /// Each child's terms, without those of another dimension.
    fn operands(
        &self,
        children: &[Node],
        dimension: Option<Dimension>,
        split: Split,
    ) -> Walk<(Option<Dimension>, Vec<Terms>)> {
        let mut operands = self.map(children, |child| self.terms(child, split))?;
        let dimension = dimension.or_else(|| operands.iter().flatten().next().map(Geometry::dimension));
        for terms in &mut operands {
            terms.retain(|term| Some(term.dimension()) == dimension);
        }
        Ok((dimension, operands))
    }

    fn solid_terms(&self, children: &[Node], operands: Vec<Terms>, split: Split) -> Result<Terms> {
        let (mut unchanged, mut apart) = (Vec::new(), Vec::new());
        for (child, terms) in children.iter().zip(operands) {
            let group = if split == Split::Fully || self.is_changed(child.key()) { &mut apart } else { &mut unchanged };
            group.extend(solids(terms));
        }
        if unchanged.len() + apart.len() > 1 {
            let rest = self.combine(Operation::Union, unchanged)?;
            apart = rest.into_iter().chain(apart).map(Solid::snapped).collect();
        } else {
            apart.append(&mut unchanged);
        }
        Ok(apart.into_iter().map(Geometry::Solid).collect())
    }

    fn joined(&self, mut terms: Terms) -> Result<Entry> {
        if terms.len() < 2 {
            return Ok(terms.pop());
        }
        Ok(self.combine(Operation::Union, solids(terms))?.map(Geometry::Solid))
    }

    fn build(&self, node: &Node) -> Walk<Entry> {
        let here = MeshError::at(node);
        self.check_time().map_err(&here)?;
        let children = &node.children[..];
        let union = |dimension, split| self.union(node, children, dimension, split);
        let profile = || union(Some(Dimension::Two), Split::AtChanges).map(|mut terms| terms.pop());
        let solid = |mesh: Mesh| Solid::new(mesh, node.key()).map(Geometry::Solid);
        if let Kind::Import { file, .. } | Kind::Surface { file, .. } = &node.kind {
            self.shared.depend_on(file);
        }
        match &node.kind {
            Kind::Union | Kind::Transform(_) => return self.geometry(node),
            Kind::Difference | Kind::Intersection if children.len() == 1 => self.joined(union(None, Split::AtChanges)?),
            Kind::Difference => self.difference(children, self.operands(children, None, Split::AtChanges)?),
            Kind::Intersection => self.intersection(self.operands(children, None, Split::AtChanges)?),
            Kind::Hull => self.hull(self.operands(children, None, Split::Fully)?),
            Kind::Minkowski => self.minkowski(node)?,
            Kind::Resize { size, auto } => self
                .joined(union(None, Split::AtChanges)?)
                .and_then(|whole| whole.map(|whole| resized(whole, *size, *auto)).transpose()),
            Kind::Projection { cut } => {
                let solids = solids(union(Some(Dimension::Three), Split::Fully)?);
                let outlines = self.map(&solids, |solid| if *cut { self.section(solid) } else { self.shadow(solid) });
                outlines.and_then(|outlines| flat::non_zero(&outlines.concat())).and_then(Geometry::flat).map(Some)
            }
            &Kind::Offset { delta, radius, chamfer } => profile()?
                .map(|profile| Geometry::flat(flat::offset(profile.outlines(), delta, radius, chamfer)?))
                .transpose(),
            &Kind::LinearExtrude { height, center, twist, slices, scale, facets } => {
                let extrusion = LinearExtrusion { height, center, twist, slices, scale, facets };
                profile()?.map(|profile| solid(extrusion.mesh(profile.outlines())?)).transpose()
            }
            &Kind::RotateExtrude { angle, facets } => profile()?.map_or(Ok(None), |profile| {
                let mesh = revolve(profile.outlines(), angle, facets)?;
                if mesh.is_none() {
                    let cause = "a rotate_extrude is left out, because its shape lies on both sides of the axis";
                    // OpenSCAD calls this an error, so no edit may bring it about.
                    if self.is_changed(node.key()) {
                        return Err(Error::new(Code::Evaluation, cause));
                    }
                    self.warn(cause);
                }
                mesh.map(solid).transpose()
            }),
            &Kind::Cube { size, center } => solid(primitives::cube(size, center)).map(Some),
            &Kind::Sphere { radius, facets } => primitives::sphere(radius, facets).and_then(solid).map(Some),
            &Kind::Cylinder { height, bottom, top, center, facets } => {
                primitives::cylinder(height, [bottom, top], center, facets).and_then(solid).map(Some)
            }
            Kind::Polyhedron { points, faces } => polyhedron::polyhedron(points, faces).and_then(solid).map(Some),
            &Kind::Square { size, center } => flat_entry(Ok(primitives::square(size, center))),
            &Kind::Circle { radius, facets } => flat_entry(primitives::circle(radius, facets)),
            Kind::Polygon { points, paths } => flat_entry(primitives::polygon(points, paths)),
            Kind::Text(text) => flat_entry(text::outlines(text)),
            Kind::Import { file, .. } | Kind::Surface { file, .. } if !file.is_file() => {
                self.warn(format_args!("{} is left out, because there is no such file", file.display()));
                Ok(None)
            }
            Kind::Import { file, layer, origin, scale, center, dpi, facets } => match files::extension(file).as_str() {
                "dxf" => flat_entry(files::dxf_outlines(file, layer.as_deref(), *origin, *scale, *facets)),
                "svg" => flat_entry(files::svg_outlines(file, *dpi, *center)),
                _ => files::import_meshes(file).and_then(|meshes| {
                    let solid = |(i, mesh)| Solid::new(mesh, node.key().word(i)).map(Geometry::Solid);
                    self.joined((1..).zip(meshes).map(solid).collect::<Result<_>>()?)
                }),
            },
            Kind::Surface { file, center, invert } => files::surface(file, *center, *invert).and_then(solid).map(Some),
        }
        .map_err(here)
    }

    fn difference(
        &self,
        children: &[Node],
        (dimension, mut operands): (Option<Dimension>, Vec<Terms>),
    ) -> Result<Entry> {
        match dimension {
            None => Ok(None),
            Some(Dimension::Two) => flat_boolean(Operation::Difference, &operands).map(Some),
            Some(Dimension::Three) => {
                let Some(Geometry::Solid(body)) = self.joined(operands.remove(0))? else { return Ok(None) };
                let cutters = solids(self.solid_terms(&children[1..], operands, Split::AtChanges)?);
                self.subtract(body, cutters).map(|solid| Some(Geometry::Solid(solid)))
            }
        }
    }

    fn intersection(&self, (dimension, operands): (Option<Dimension>, Vec<Terms>)) -> Result<Entry> {
        if dimension == Some(Dimension::Two) {
            return flat_boolean(Operation::Intersection, &operands).map(Some);
        }
        let solids = operands.into_iter().map(|terms| Ok(self.joined(terms)?.and_then(Geometry::into_solid)));
        let Some(solids) = solids.collect::<Result<Option<Vec<_>>>>()? else { return Ok(None) };
        Ok(self.combine(Operation::Intersection, solids)?.map(Geometry::Solid))
    }

    fn hull(&self, (dimension, operands): (Option<Dimension>, Vec<Terms>)) -> Result<Entry> {
        let terms = operands.concat();
        if dimension == Some(Dimension::Two) {
            let outlines = || terms.iter().flat_map(Geometry::outlines);
            limits::outline_points(outlines().map(Vec::len).sum::<usize>() as f64)?;
            return flat_entry(Ok(flat::hull(outlines().flatten().copied().collect())));
        }
        Ok(self.solid_hull(solids(terms))?.map(Geometry::Solid))
    }

    /// Empty operands are skipped, except for the first in 2D.
    fn minkowski(&self, node: &Node) -> Walk<Result<Entry>> {
        let (dimension, operands) = self.operands(&node.children, None, Split::Fully)?;
        if dimension == Some(Dimension::Two) {
            let mut shapes = operands.iter().map(|terms| outlines(terms));
            let first = flat::non_zero(&shapes.next().unwrap_or_default());
            let mut tools = shapes.filter(|shape| !shape.is_empty());
            return Ok(flat_entry(
                first.and_then(|first| tools.try_fold(first, |sum, tool| flat::minkowski(&sum, &tool))),
            ));
        }
        let mut operands = operands.into_iter().map(solids).filter(|solids| !solids.is_empty());
        let first = operands.next().unwrap_or_default();
        let sum = operands.try_fold(first, |sum, tool| self.solid_minkowski(&sum, &tool));
        Ok(sum.and_then(|terms| self.joined(terms.into_iter().map(Geometry::Solid).collect())))
    }
}

fn solids(terms: Terms) -> Vec<Solid> {
    terms.into_iter().filter_map(Geometry::into_solid).collect()
}

fn outlines(terms: &[Geometry]) -> Outlines {
    terms.iter().flat_map(Geometry::outlines).cloned().collect()
}

fn flat_entry(outlines: Result<Outlines>) -> Result<Entry> {
    Geometry::flat(outlines?).map(Some)
}

fn flat_boolean(operation: Operation, operands: &[Terms]) -> Result<Geometry> {
    let shapes: Vec<&[Outline]> =
        operands.iter().map(|terms| terms.first().map_or(&[][..], Geometry::outlines)).collect();
    let (first, others) = shapes.split_first().unwrap_or((&(&[] as &[Outline]), &[]));
    Geometry::flat(flat::boolean(operation, first, others)?)
}

/// An axis with no size keeps its scale or, if automatic, takes that of the axis with the largest size.
fn resized(geometry: Geometry, mut size: Vec3, auto: [bool; 3]) -> Result<Geometry> {
    let bounds: Bounds = match &geometry {
        Geometry::Flat(outlines) => {
            size.z = 0.0;
            outlines.iter().flatten().map(|point| point.push(0.0)).collect()
        }
        Geometry::Solid(solid) => solid.points().collect(),
    };
    let given = |axis: usize| (size[axis] > 0.0 && bounds.size()[axis] > 0.0).then(|| size[axis] / bounds.size()[axis]);
    let scale = Vec3::from_fn(|axis, _| given(axis).or(given(size.imax()).filter(|_| auto[axis])).unwrap_or(1.0));
    geometry.transformed(&Mat4::new_nonuniform_scaling(&scale))
}
