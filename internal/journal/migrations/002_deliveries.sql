-- What has become of a run's work outside the repository.
CREATE TABLE deliveries (
    run      INTEGER PRIMARY KEY REFERENCES runs,
    delivery TEXT NOT NULL -- JSON
) STRICT;
