//! A drawing as a PNG, which the browser paints from its SVG.

use crate::browser;
use js_sys::{Array, Promise, Uint8Array};
use structurizer::ir::Diagnostic;
use structurizer::view::draw::Drawing;
use structurizer::write::svg;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    Blob, BlobPropertyBag, CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement, Url,
};
use yew::Callback;

/// Sharp on a projector, unless a canvas cannot be that large.
const BEST_SCALE: f64 = 2.0;
const MAX_SIDE: f64 = 32_000.0;
const MAX_PIXELS: f64 = 64e6;
/// No browser tells the size of its largest canvas, so a picture that fails is tried at half size.
const SHRINKINGS: [f64; 4] = [1.0, 0.5, 0.25, 0.125];

pub fn save(name: String, drawing: Drawing, refuse: Callback<Diagnostic>) {
    let [width, height] = [drawing.area.width(), drawing.area.height()].map(f64::from);
    let most = (MAX_SIDE / width.max(height)).min((MAX_PIXELS / width / height).sqrt());
    let mut picture = Vec::new();
    svg::write(&mut picture, &[(String::new(), drawing)]).ok();
    spawn_local(async move {
        for scale in SHRINKINGS.map(|it| it * BEST_SCALE.min(most)) {
            if let Ok(png) = paint(&picture, (width * scale).ceil(), (height * scale).ceil()).await
            {
                return browser::save_blob(&name, &png);
            }
        }
        refuse.emit(Diagnostic::new("the browser cannot paint this view", "export it as SVG"));
    });
}

async fn paint(svg: &[u8], width: f64, height: f64) -> Result<Blob, JsValue> {
    let (parts, options) = (Array::of1(&Uint8Array::from(svg)), BlobPropertyBag::new());
    options.set_type("image/svg+xml");
    let blob = Blob::new_with_u8_array_sequence_and_options(&parts, &options)?;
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
