# data/events.csv names these by id. The key holder's number is in no `fields`, so it isn't published.
- { id: shed, name: The shed, town: Port Example, step_free: false, key_holder: "+1 202 555 0142" }
- { id: library, name: Harbour Library, town: Port Example, step_free: true, key_holder: "+1 202 555 0117" }
- { id: club, name: Sailing Club, town: Sample Bay, step_free: true, key_holder: "+1 202 555 0163" }
