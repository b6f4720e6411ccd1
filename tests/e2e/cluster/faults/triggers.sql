-- Each change of a match's status, by the database's own clock.
create table history (
    id serial, match bigint, attempt int, status text, worker text, at float,
    not_before float, outage bool
);
create index on history (worker);
create function note_status() returns trigger language plpgsql as $$ begin
    insert into history (match, attempt, status, worker, at, not_before, outage) values (
        new.id, new.attempt, new.status, coalesce(nullif(new.worker, ''), old.worker),
        extract(epoch from clock_timestamp()), extract(epoch from new.not_before),
        new.outages > old.outages
    );
    return new;
end $$;
create trigger note_status after update on matches_match for each row
    when (old.status <> new.status) execute function note_status();

-- Each change of the leading scheduler, with its host's address.
create table terms (id serial, address text);
create function note_term() returns trigger language plpgsql as $$ begin
    if tg_op = 'INSERT' or old.holder <> new.holder then
        insert into terms (address) values (host(inet_client_addr()));
    end if;
    return new;
end $$;
create trigger note_term after insert or update on operations_duty for each row
    execute function note_term();

-- What the schedulers write to the queue, and in whose term.
create table scheduler_writes (
    address text, backend int, transaction bigint, term int,
    at float default extract(epoch from clock_timestamp())
);
create function note_write() returns trigger language plpgsql as $$ begin
    insert into scheduler_writes
    select host(inet_client_addr()), pg_backend_pid(), txid_current(), (select max(id) from terms)
    where exists (select from terms where address = host(inet_client_addr()));
    return new;
end $$;
create trigger note_write after insert or update on matches_match for each row
    execute function note_write();
create trigger note_write after insert or update on operations_queuestate for each row
    execute function note_write();

-- A worker that is listed here loses every claim, so its slots fall free and it has to ask Redis.
create table kept_idle (worker text);
create function refuse_claim() returns trigger language plpgsql as $$ begin
    return case when new.worker in (select worker from kept_idle) then null else new end;
end $$;
create trigger refuse_claim before update on matches_match for each row
    when (old.status = 'queued' and new.status = 'running') execute function refuse_claim();

-- Every match is cut down to a few hands.
create function shorten() returns trigger language plpgsql as $$ begin
    new.deals := 1;
    if new.game = 'blackjack' then
        new.options := '{"rounds": 8}';
    end if;
    return new;
end $$;
create trigger shorten before insert on matches_match for each row execute function shorten();
