//! The calls into OpenCASCADE. Every call that can throw returns a `Result`.

pub use ffi::*;

#[cxx::bridge(namespace = "cadreview")]
mod ffi {
    struct Named {
        name: String,
        shape: UniquePtr<Handle>,
    }

    struct Contents {
        /// Placed, in the order in which an explorer meets them.
        solids: Vec<Named>,
        /// Faces that belong to no solid.
        loose_faces: usize,
        /// If it is not empty, a part is kept in this other file, and nothing was read.
        linked_file: String,
    }

    #[derive(Debug)]
    enum SurfaceKind {
        Plane,
        Cylinder,
        Cone,
        Sphere,
        Torus,
        Freeform,
    }

    struct SurfaceData {
        kind: SurfaceKind,
        origin: [f64; 3],
        axis: [f64; 3],
        radius: f64,
        /// Whether the material lies on the side to which the surface's own normal points.
        reversed: bool,
    }

    struct Triangles {
        points: Vec<f64>,
        normals: Vec<f64>,
        corners: Vec<u32>,
    }

    /// A line or an arc, by its start and its middle. It ends where the next one starts.
    struct Stretch {
        start: [f64; 3],
        middle: [f64; 3],
    }

    struct Ring {
        corners: Vec<u32>,
    }

    /// A flat face. Its rings run with the material on their left, seen from outside.
    struct Polygon {
        shell: u32,
        origin: [f64; 3],
        normal: [f64; 3],
        rings: Vec<Ring>,
    }

    #[derive(Debug)]
    enum Operation {
        Fuse,
        Cut,
        Common,
    }

    unsafe extern "C++" {
        include!("cadreview-brep/cpp/bridge.h");

        #[namespace = ""]
        #[cxx_name = "TopoDS_Shape"]
        type Handle = opencascade_sys::topo_ds::TopoDS_Shape;

        fn kernel_version() -> String;
        fn read_step(bytes: &[u8]) -> Result<Contents>;
        fn read_brep(bytes: &[u8]) -> Result<Contents>;
        fn write_step(shape: &Handle) -> Result<Vec<u8>>;
        fn write_brep(shape: &Handle) -> Result<Vec<u8>>;

        fn faces(shape: &Handle) -> Result<Vec<Named>>;
        fn solids(shape: &Handle) -> Result<Vec<Named>>;
        fn surface(face: &Handle) -> Result<SurfaceData>;
        fn outline(face: &Handle) -> Result<Vec<Stretch>>;
        fn bounds(shape: &Handle) -> Result<[f64; 6]>;
        fn area(shape: &Handle) -> Result<f64>;
        fn volume(shape: &Handle) -> Result<f64>;
        fn is_closed(solid: &Handle) -> Result<bool>;
        fn is_valid(shape: &Handle) -> Result<bool>;
        fn distance(a: &Handle, b: &Handle) -> Result<f64>;
        fn triangulate(shape: &Handle, deflection: f64, angle: f64) -> Result<()>;
        fn triangles(face: &Handle) -> Result<Triangles>;

        fn compound() -> UniquePtr<Handle>;
        fn add_to(compound: Pin<&mut Handle>, shape: &Handle) -> Result<()>;
        fn extrude(outline: &[Stretch], along: [f64; 3]) -> Result<UniquePtr<Handle>>;
        fn revolve(outline: &[Stretch]) -> Result<UniquePtr<Handle>>;
        fn polyhedron(points: &[f64], polygons: &[Polygon]) -> Result<UniquePtr<Handle>>;
        fn thickened(face: &Handle, thickness: f64) -> Result<UniquePtr<Handle>>;
        fn moved(shape: &Handle, rows: [f64; 12]) -> Result<UniquePtr<Handle>>;
        fn combine(operation: Operation, shape: &Handle, tools: &Handle) -> Result<UniquePtr<Handle>>;
        fn simplified(shape: &Handle) -> Result<UniquePtr<Handle>>;
    }
}
