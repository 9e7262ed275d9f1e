//! The room as a web page. Its address holds the room's secret, and it answers only to itself.

mod markup;

use std::collections::HashMap;

use axum::extract::{DefaultBodyLimit, Multipart, Path, Request, State};
use axum::http::header::{
    CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST, ORIGIN, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderName, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use tower_http::services::ServeFile;

use crate::{CHANNEL, Room, Upload, YOU};

pub(crate) fn routes(room: &Room) -> Router<Room> {
    let at = |path: &str| format!("/room/{}/{path}", room.0.secret);
    Router::new()
        .route(&at(""), get(Html(include_str!("page.html"))))
        .route(&at("page.css"), get(([(CONTENT_TYPE, "text/css")], include_str!("page.css"))))
        .route(&at("page.js"), get(([(CONTENT_TYPE, "text/javascript")], include_str!("page.js"))))
        .route(&at("state"), get(state))
        .route(&at("files/{id}"), get(file))
        .route(&at("act/{action}"), post(act).layer(DefaultBodyLimit::max(1 << 30)))
        .layer(middleware::from_fn_with_state(room.clone(), guard))
}

/// A foreign `Host` is a page that has pointed its own name at this computer.
async fn guard(State(room): State<Room>, request: Request, next: Next) -> Response {
    let port = room.0.address.port();
    let own = |scheme: &str| ["127.0.0.1", "localhost"].map(|host| format!("{scheme}{host}:{port}"));
    let sent = request.headers();
    let is_own =
        |name: HeaderName, scheme| sent.get(name).map(|value| own(scheme).iter().any(|own| own == value));
    if is_own(HOST, "") != Some(true) || is_own(ORIGIN, "http://") == Some(false) {
        return StatusCode::FORBIDDEN.into_response();
    }
    let headers = [
        (CONTENT_SECURITY_POLICY, "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"),
        (REFERRER_POLICY, "same-origin"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, next.run(request).await).into_response()
}

async fn state(State(room): State<Room>) -> Json<Value> {
    let workspace = room.look();
    let visible = workspace.messages.iter().filter(|message| {
        message.channel == CHANNEL && message.only_for.as_ref().is_none_or(|user| user == YOU)
    });
    let messages = visible.map(|message| {
        json!({"id": message.ts, "thread": message.thread_ts, "html": markup::message(message).into_string()})
    });
    let form = workspace.forms.get(YOU).map(|form| markup::form(form).into_string());
    Json(json!({"messages": messages.collect::<Vec<_>>(), "form": form}))
}

async fn file(State(room): State<Room>, Path(id): Path<String>, request: Request) -> Response {
    let Some(file) = room.look().files.get(&id).filter(|file| !file.deleted).cloned() else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = if markup::is_playable(&file) || markup::is_viewable(&file) {
        &file.mimetype
    } else {
        "application/octet-stream"
    };
    match ServeFile::new(&file.path).try_call(request).await {
        Ok(served) => ([(CONTENT_TYPE, kind)], served).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

async fn act(State(room): State<Room>, Path(action): Path<String>, parts: Multipart) -> Response {
    match perform(&room, &action, parts).await {
        Ok(()) => StatusCode::NO_CONTENT.into_response(),
        Err(error) => (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
    }
}

async fn perform(room: &Room, action: &str, mut parts: Multipart) -> anyhow::Result<()> {
    let (mut fields, mut uploads) = (HashMap::new(), Vec::new());
    while let Some(part) = parts.next_field().await? {
        match part.file_name().map(str::to_owned) {
            Some(name) if name.is_empty() => {}
            Some(name) => uploads.push(Upload { name, bytes: part.bytes().await?.into() }),
            None => drop(fields.insert(part.name().unwrap_or_default().to_owned(), part.text().await?)),
        }
    }
    let (you, field) = (room.visitor(YOU), |name: &str| fields.get(name).map_or("", |value| value.trim()));
    let thread = Some(field("thread")).filter(|thread| !thread.is_empty());
    match action {
        "say" if field("text").starts_with('/') => {
            anyhow::ensure!(
                thread.is_none(),
                "Commands do not work in threads. Type it at the bottom of the page."
            );
            if !uploads.is_empty() {
                you.post("", &uploads).await?;
            }
            you.command(field("text")).await
        }
        "say" if field("text").is_empty() && uploads.is_empty() => Ok(()),
        "say" => you.post_in(thread, field("text"), &uploads).await.map(drop),
        "click" => {
            let message = room.look().message(CHANNEL, field("message")).cloned().unwrap_or_default();
            you.click_nth(&message, field("action"), field("nth").parse()?).await
        }
        "submit" => {
            you.submit(&fields.iter().map(|(id, text)| (&**id, &**text)).collect::<Vec<_>>()).await.map(drop)
        }
        "close" => {
            room.change(|workspace| workspace.forms.remove(YOU));
            Ok(())
        }
        _ => anyhow::bail!("The page cannot do that."),
    }
}
