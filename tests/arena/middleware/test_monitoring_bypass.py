def test_healthz_and_metrics_need_neither_the_sites_name_nor_tls(client, db, settings):
    settings.SECURE_SSL_REDIRECT = True
    for path in ("/healthz", "/metrics"):
        assert client.get(path, headers={"Host": "10.1.2.3:8000"}).status_code == 200
    assert client.get("/games/").status_code == 301
