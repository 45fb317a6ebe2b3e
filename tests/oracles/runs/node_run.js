// Sends keyless records with KafkaJS, one at a time. record.py describes the input.
const { readFileSync } = require("node:fs");
const { Kafka, Partitioners, logLevel } = require("kafkajs");

async function main(address, topic) {
    console.log(`kafkajs ${require("kafkajs/package.json").version}`);
    for (const line of readFileSync(0, "utf8").trim().split("\n")) {
        const producer = new Kafka({ brokers: address.split(","), logLevel: logLevel.NOTHING })
            .producer({ createPartitioner: Partitioners.DefaultPartitioner });
        await producer.connect();
        const partitions = [];
        while (partitions.length < Number(line.split(" ")[5])) {
            partitions.push((await producer.send({ topic, messages: [{ value: "v" }] }))[0].partition);
        }
        await producer.disconnect();
        console.log(partitions.join(" "));
    }
}

main(process.argv[2], process.argv[3]);
