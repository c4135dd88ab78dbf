//! A drawing as a PNG, which the browser paints from its SVG.

use crate::browser;
use js_sys::{Array, Promise};
use structurizer::ir::Diagnostic;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement, Url,
};

/// No browser tells the size of its largest canvas, so a picture that fails is tried at half size.
const SHRINKINGS: [f64; 4] = [1.0, 0.5, 0.25, 0.125];

/// `svg` holds the parts of the SVG, as blobs.
pub async fn save(name: &str, svg: &Array, size: [f64; 2]) -> Result<(), Diagnostic> {
    for scale in SHRINKINGS {
        if let Ok(png) = paint(svg, size.map(|side| (side * scale).ceil())).await {
            browser::save_blob(name, &png);
            return Ok(());
        }
    }
    Err(Diagnostic::new("the browser cannot paint this view", "export it as SVG"))
}

async fn paint(svg: &Array, [width, height]: [f64; 2]) -> Result<Blob, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type("image/svg+xml");
    let blob = Blob::new_with_blob_sequence_and_options(svg, &options)?;
    let (image, url) = (HtmlImageElement::new()?, Url::create_object_url_with_blob(&blob)?);
    image.set_src(&url);
    let decoded = JsFuture::from(image.decode()).await;
    Url::revoke_object_url(&url)?;
    decoded?;
    let canvas: HtmlCanvasElement = browser::document().create_element("canvas")?.unchecked_into();
    canvas.set_width(width as u32);
    canvas.set_height(height as u32);
    let context: CanvasRenderingContext2d =
        canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width, height)?;
    // A browser whose canvas is smaller gives null.
    let encoded = Promise::new(&mut |resolve, _| _ = canvas.to_blob(&resolve));
    JsFuture::from(encoded).await?.dyn_into()
}
