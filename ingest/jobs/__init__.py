"""The job queue behind `POST /documents`, and its worker."""
