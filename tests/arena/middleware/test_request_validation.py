from cardpit_arena.middleware.body_limit import MAX_BODY


def test_the_body_limit_holds_under_runserver_too(client):
    response = client.post("/api/v1/bots/", b"x" * (MAX_BODY + 1), "application/json")
    assert response.status_code == 413


def test_a_browser_gets_a_page_that_says_what_to_do(client):
    response = client.post("/upload/", b"x" * (MAX_BODY + 1), "text/plain")
    assert response.status_code == 413
    assert "Nothing was stored" in response.text
