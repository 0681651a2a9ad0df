"""Works out behaviour and descent from a record. `skerry.Run` offers the results as methods."""
