CREATE TABLE riders (
    id integer PRIMARY KEY,
    email text UNIQUE NOT NULL,
    password_hash text NOT NULL
);

CREATE TABLE rides (
    id integer PRIMARY KEY,
    rider_id integer REFERENCES riders,
    started_at timestamp,
    ended_at timestamp
);

CREATE TABLE repair_tickets (
    id integer PRIMARY KEY,
    bike_id integer,
    fault text,
    mechanic text
);
