CREATE TABLE orders (
  id BIGINT PRIMARY KEY AUTO_INCREMENT,
  region VARCHAR(10) NOT NULL,
  amount DECIMAL(10,2) NOT NULL
);
INSERT INTO orders (region, amount) VALUES ('north', 39.90), ('south', 49.00), ('north', 28.50);

-- What the agent needs beside SELECT on the table.
GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO 'freshet'@'%';
