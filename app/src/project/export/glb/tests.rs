use super::*;
use gltf::Gltf;

const SQUARE: [Vec3; 4] = [Vec3::ZERO, Vec3::X, Vec3::new(1.0, 1.0, 0.0), Vec3::Y];

fn squares(count: u32, material: usize) -> Primitive {
    let positions = SQUARE.repeat(count as usize);
    let indices = (0..count).flat_map(|square| [0, 1, 2, 0, 2, 3].map(|corner| square * 4 + corner)).collect();
    Primitive { normals: vec![[0.0, 0.0, 1.0]; positions.len()], positions, indices, material, ..Primitive::default() }
}

fn materials() -> [Material; 2] {
    let mut glass = Finish::new("glass");
    glass.color = [1.0, linear_from_srgb(128), 0.0, 0.25];
    glass.alpha = Alpha::Blend;
    [Finish::new("brick"), glass].map(Material::from)
}

fn node(primitives: Vec<Primitive>) -> Node {
    Node { primitives, ..Node::default() }
}

fn indices(file: &Gltf, primitive: &gltf::Primitive) -> Vec<u32> {
    let reader = primitive.reader(|_| file.blob.as_deref());
    reader.read_indices().unwrap().into_u32().collect()
}

#[test]
fn a_tree_reads_back() {
    let mut root = node(Vec::new());
    root.children.push(Node {
        name: "café \"7\"\\".into(),
        translation: Vec3::new(1.0, 2.0, 3.0),
        extras: json!({"chunk": 7}),
        ..node(vec![squares(1, 0), squares(2, 1)])
    });
    let roots = [root];
    let bytes = encode(&roots, &materials(), &[]);
    assert_eq!(bytes, encode(&roots, &materials(), &[]));

    let file = Gltf::from_slice(&bytes).unwrap();
    let top = file.default_scene().unwrap().nodes().next().unwrap();
    assert!(top.mesh().is_none() && top.extras().is_none());
    let child = top.children().next().unwrap();
    assert_eq!(child.name(), Some("café \"7\"\\"));
    assert_eq!(child.transform().decomposed().0, [1.0, 2.0, 3.0]);
    assert_eq!(child.extras().as_ref().unwrap().get(), r#"{"chunk":7}"#);

    let primitives: Vec<_> = child.mesh().unwrap().primitives().collect();
    let [brick, glass] = primitives.as_slice() else {
        panic!("expected one primitive for each material");
    };
    assert_eq!(indices(&file, glass), [0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7]);
    let reader = brick.reader(|_| file.blob.as_deref());
    assert!(reader.read_positions().unwrap().map(Vec3::from).eq(SQUARE));
    assert!(reader.read_normals().unwrap().eq([[0.0, 0.0, 1.0]; 4]));
    assert_eq!(brick.bounding_box().max, [1.0, 1.0, 0.0]);
    assert_eq!(glass.material().alpha_mode(), gltf::material::AlphaMode::Blend);
    let color = glass.material().pbr_metallic_roughness().base_color_factor();
    assert_eq!(color, [1.0, 0.215_860_53, 0.0, 0.25]);
}

#[test]
fn indices_widen_for_a_large_mesh() {
    let file = Gltf::from_slice(&encode(&[node(vec![squares(16_385, 0)])], &[], &[])).unwrap();
    let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
    assert_eq!(indices(&file, &primitive).last(), Some(&65_539));
}

#[test]
fn unusable_primitives_leave_no_mesh_or_buffer() {
    let (line, mut broken) = (squares(0, 0), squares(1, 0));
    broken.positions[0] = Vec3::NAN;
    let file = Gltf::from_slice(&encode(&[node(vec![line, broken])], &materials(), &[])).unwrap();
    assert_eq!((file.meshes().len(), file.buffers().len()), (0, 0));
    assert!(file.blob.is_none());
}

#[test]
fn twins_share_a_mesh() {
    let root = Node { children: [0, 0, 1].map(|material| node(vec![squares(1, material)])).into(), ..Node::default() };
    let file = Gltf::from_slice(&encode(&[root], &materials(), &[])).unwrap();
    assert_eq!((file.meshes().len(), file.accessors().len()), (2, 3));
}
