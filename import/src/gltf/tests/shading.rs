use super::{Fixture, float_bytes};
use serde_json::json;
use topple_sim::archetype::{Alpha, Wrap};
use topple_sim::math::{Vec2, Vec3};

fn with_texture(image: serde_json::Value) -> Fixture {
    let mut fixture = Fixture::new();
    let uvs = fixture.add_accessor(&float_bytes(&[0., 0., 1., 0., 0., 1., 1., 1.]), 5126, "VEC2", 4);
    fixture.primitive()["attributes"]["TEXCOORD_1"] = uvs.into();
    fixture.primitive()["material"] = 0.into();
    let texture = json!({"index": 0, "texCoord": 1});
    fixture.json["materials"] =
        json!([{"name": "Atlas", "alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": texture}}]);
    fixture.json["textures"] = json!([{"source": 0, "sampler": 0}]);
    fixture.json["samplers"] = json!([{"wrapS": 33071, "magFilter": 9728}]);
    fixture.json["images"] = json!([image]);
    fixture
}

#[test]
fn an_embedded_texture_comes_with_its_sampler_and_its_transformed_uvs() {
    let mut png = Vec::new();
    let image = image::RgbaImage::from_pixel(2, 2, image::Rgba([200, 16, 16, 255]));
    image.write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png).unwrap();
    let mut fixture = with_texture(json!({}));
    fixture.json["images"][0]["bufferView"] = fixture.add_view(&png).into();
    let transform = json!({"offset": [0, 1], "rotation": std::f64::consts::FRAC_PI_2, "scale": [0.5, 0.25]});
    fixture.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({"KHR_texture_transform": transform});

    let model = fixture.read();
    let finish = &model.finishes[0];
    assert_eq!(
        (finish.wrap, finish.is_pixelated, finish.alpha),
        ([Wrap::Clamp, Wrap::Repeat], true, Alpha::Mask { cutoff: 0.5 })
    );
    assert!(*model.images[0] == *png && model.warnings.is_empty());
    for (shading, uv) in model.objects[0].shading.iter().zip([[0.0, 1.0], [0.0, 0.5], [0.25, 1.0]]) {
        assert!(shading.uv.distance(Vec2::from(uv)) < 1e-6, "{}", shading.uv);
    }
    assert_eq!(model.into_mesh().unwrap().0.objects()[0].triangles[0].color, [200, 16, 16]);
}

#[test]
fn a_texture_that_cannot_be_used_is_a_warning() {
    for (image, words) in [
        (json!({"uri": "gone.png"}), "`Atlas` is missing (\"gone.png\")"),
        (json!({"uri": "data:image/webp;base64,UklGRg=="}), "not a PNG, JPEG"),
        (json!({"uri": "data:image/png;base64,iVBORw0KGgo="}), "is damaged"),
        (json!({"bufferView": 99}), "does not exist"),
    ] {
        let model = with_texture(image).read();
        assert!(model.finishes[0].image.is_none() && model.warnings[0].contains(words), "{:?}", model.warnings);
    }
}

#[test]
fn normals_follow_a_mirrored_and_stretched_node() {
    let mut fixture = Fixture::new();
    fixture.primitive()["attributes"]["NORMAL"] = fixture.add_vectors(&[[0.6, 0.0, 0.8]; 4]).into();
    fixture.json["nodes"][0]["scale"] = json!([-3, 1, 1]);
    assert!(fixture.read().objects[0].shading[0].normal.distance(Vec3::new(-0.2, 0.0, 0.8).normalize()) < 1e-6);
}

#[test]
fn vertex_colours_need_no_material() {
    let mut fixture = Fixture::new();
    let colors = fixture.add_accessor(&[255, 55, 0, 128].repeat(4), 5121, "VEC4", 4);
    fixture.json["accessors"][colors]["normalized"] = true.into();
    fixture.primitive()["attributes"]["COLOR_0"] = colors.into();
    let model = fixture.read();
    assert_eq!(model.objects[0].shading[0].color, [255, 128, 0, 128]);
    assert!(model.objects[0].triangles[0].finish.is_some() && model.finishes.len() == 1);
}
