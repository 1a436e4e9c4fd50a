# Each product's page and three tools all read this file. Prices are in euros.
- id: clipkeep
  name: Clipkeep
  category: apps
  price: 12
  status: active
  url: https://shop.example.org/clipkeep
  photo: clipkeep.jpg
  summary: A clipboard history that stays on your computer and forgets after a week.

- id: tidemark
  name: Tidemark
  category: apps
  price: 9
  status: active
  url: https://shop.example.org/tidemark
  photo: tidemark.jpg
  summary: Tide tables and curves for your home harbour, with no network needed.

- id: quiet-hours
  name: Quiet Hours
  category: apps
  price: 6
  status: active
  url: https://shop.example.org/quiet-hours
  photo: quiet-hours.jpg
  summary: Silences every notification until the task in front of you is done.

- id: logbook
  name: Logbook
  category: apps
  price: 24
  status: beta
  url: https://shop.example.org/logbook
  photo: logbook.jpg
  summary: A sailing log kept in plain text files, with tracks, weather and crew.

- id: plainpaste
  name: Plainpaste
  category: apps
  price: 0
  status: active
  url: https://shop.example.org/plainpaste
  photo: plainpaste.jpg
  summary: Strips fonts, colours and tracking parameters from the clipboard.

- id: tide-clock
  name: Tide Clock
  category: hardware
  price: 89
  status: active
  url: https://shop.example.org/tide-clock
  photo: tide-clock.jpg
  summary: An e-paper wall clock that shows the next high water and runs a year on a charge.

- id: three-keys
  name: Three Keys
  category: hardware
  price: 39
  status: active
  url: https://shop.example.org/three-keys
  photo: three-keys.jpg
  summary: A walnut keypad with three keys, for copy, paste and undo.

- id: bilge-bell
  name: Bilge Bell
  category: hardware
  price: 54
  status: beta
  url: https://shop.example.org/bilge-bell
  photo: bilge-bell.jpg
  summary: A water sensor that rings ashore when a moored boat starts to leak.

- id: desk-barometer
  name: Desk Barometer
  category: hardware
  price: 65
  status: retired
  url: https://shop.example.org/desk-barometer
  photo: desk-barometer.jpg
  summary: A brass needle driven by a pressure sensor. Spare parts are still in stock.

- id: small-software
  name: Small Software
  category: books
  price: 18
  status: active
  url: https://shop.example.org/small-software
  photo: small-software.jpg
  summary: Twelve essays on making programs that one person can finish and maintain.

- id: knots-by-torchlight
  name: Knots by Torchlight
  category: books
  price: 14
  status: active
  url: https://shop.example.org/knots-by-torchlight
  photo: knots-by-torchlight.jpg
  summary: Twenty knots on waterproof cards, drawn large enough to follow at night.

- id: solder-and-salt
  name: Solder and Salt
  category: books
  price: 22
  status: active
  url: https://shop.example.org/solder-and-salt
  photo: solder-and-salt.jpg
  summary: How to build electronics that survive damp, vibration and sea air.
