-- Exercises each part of SQLite on a file. The table `scale` holds n, by which the rows multiply.
PRAGMA foreign_keys = ON;
PRAGMA synchronous = OFF;

CREATE TABLE customer (id INTEGER PRIMARY KEY, name TEXT UNIQUE, region TEXT, spent REAL DEFAULT 0);
CREATE TABLE product (code TEXT PRIMARY KEY, price REAL CHECK (price > 0), facts TEXT) WITHOUT ROWID;
CREATE TABLE sale (
  id INTEGER PRIMARY KEY,
  customer INTEGER REFERENCES customer ON DELETE CASCADE,
  product TEXT REFERENCES product,
  amount INTEGER,
  day TEXT,
  note BLOB
);
CREATE TRIGGER spend AFTER INSERT ON sale BEGIN
  UPDATE customer SET spent = spent + new.amount * (SELECT price FROM product WHERE code = new.product)
  WHERE id = new.customer;
END;

-- A seeded sequence, since random() differs from run to run.
CREATE VIEW numbers AS
WITH RECURSIVE step(i, r) AS (
  SELECT 1, 42 UNION ALL
  SELECT i + 1, r * 48271 % 2147483647 FROM step WHERE i < 5000 * (SELECT n FROM scale)
) SELECT * FROM step;

BEGIN;
INSERT INTO customer (id, name, region)
SELECT i, printf('%s-%x', char(65 + r % 26, 97 + r / 26 % 26, 224 + r % 20), i), 'region ' || (r % 12)
FROM numbers LIMIT 200 * (SELECT n FROM scale);
INSERT INTO product
SELECT printf('P%03d', i - 1), (1 + r % 4000) / 4.0,
  json_object('weight', r % 90, 'tags', json_array('t' || (r % 7), 'u' || (r % 5)))
FROM numbers LIMIT 300;
INSERT INTO sale
SELECT i, 1 + r % (200 * (SELECT n FROM scale)), printf('P%03d', r / 7 % 300), 1 + r / 11 % 9,
  date('2020-01-01', (r / 13 % 1400) || ' days'), CAST(hex(r) || hex(zeroblob(r % 40)) AS BLOB)
FROM numbers;
COMMIT;
CREATE INDEX by_customer ON sale (customer, day);
CREATE INDEX by_month ON sale (substr(day, 1, 7)) WHERE amount > 2;
ANALYZE;

SELECT 'join', region, count(*), sum(amount), round(avg(amount * price), 3), count(DISTINCT product)
FROM sale JOIN customer ON customer.id = sale.customer JOIN product ON code = product
GROUP BY region ORDER BY 4 DESC, region;

SELECT 'window', sum(place), sum(running), sum(change) FROM (
  SELECT rank() OVER (PARTITION BY product ORDER BY amount) AS place,
    sum(amount) OVER (PARTITION BY customer ORDER BY day, id ROWS 3 PRECEDING) AS running,
    abs(amount - lag(amount, 1, 0) OVER (ORDER BY id)) AS change
  FROM sale);

SELECT 'subquery', count(*), max(name COLLATE NOCASE) FROM customer
WHERE spent > (SELECT avg(spent) FROM customer)
  AND EXISTS (SELECT 1 FROM sale WHERE sale.customer = customer.id AND day LIKE '2021-0_-1%');

SELECT 'pairs', count(*) FROM sale AS one JOIN sale AS other
ON one.customer = other.customer AND other.day BETWEEN one.day AND date(one.day, '+30 days');

SELECT 'json', tag.value, count(*), sum(facts ->> '$.weight')
FROM sale JOIN product ON code = product, json_each(facts, '$.tags') AS tag
WHERE amount = 9 GROUP BY 2 ORDER BY 2;

SELECT 'dates', strftime('%Y %w', day), count(*), max(julianday(day)) FROM sale
WHERE day GLOB '202[01]-1*' GROUP BY 2 HAVING count(*) > 5 ORDER BY 2;

SELECT 'sets', count(*) FROM (
  SELECT customer, product FROM sale WHERE amount < 5
  EXCEPT SELECT customer, product FROM sale WHERE day > '2022'
  UNION SELECT id, 'none' FROM customer);

SELECT 'numbers', 9223372036854775807 + 1, -7 / 2, 1e308 * 10, CAST('12.5e1x' AS REAL), 0.1 + 0.2,
  printf('%.20e %,d', 1.0 / 3, 1234567890), round(pow(2, 0.5), 12), 1 << 62 >> 3, typeof(1 / 0);

BEGIN;
UPDATE sale SET amount = amount + 1, note = replace(note, '00', 'é') WHERE id % 3 = 0;
SAVEPOINT doubt;
DELETE FROM sale WHERE id % 2 = 0;
ROLLBACK TO doubt;
DELETE FROM customer WHERE id % 5 = 0;
INSERT INTO product (code, price) SELECT product, amount FROM sale WHERE true
ON CONFLICT DO UPDATE SET price = price + excluded.price;
COMMIT;

PRAGMA journal_mode = WAL;
ALTER TABLE customer RENAME COLUMN spent TO total;
VACUUM;
PRAGMA integrity_check;
.mode box
SELECT name, region, total FROM customer ORDER BY total DESC, id LIMIT 5;
.mode list
.sha3sum
