// Asks KafkaJS. The output format is in ../README.md.
const { Partitioners } = require('kafkajs')

const keys = require('fs').readFileSync(0, 'utf8').split('\n').slice(0, -1)
  .map(line => (line === 'null' ? null : Buffer.from(line, 'hex')))

console.log('# kafkajs', require('kafkajs/package.json').version)
for (const [id, create] of [['kafkajs', Partitioners.DefaultPartitioner], ['kafkajs-legacy', Partitioners.LegacyPartitioner]]) {
  for (const count of [7, 12, 50, 9973]) {
    const partitionMetadata = Array.from({ length: count }, (_, partitionId) => ({ partitionId, leader: 1 }))
    const answers = keys.map(key => {
      const route = create()
      const seen = new Set([1, 2, 3].map(() => route({ topic: 't', partitionMetadata, message: { key } })))
      return seen.size === 1 ? [...seen][0] : '*'
    })
    console.log(['keyed', id, count, answers.join(' ')].join('\t'))
  }
}
