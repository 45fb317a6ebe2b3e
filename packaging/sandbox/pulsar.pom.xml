<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars of the local Pulsar broker. Nothing is compiled: Maven only resolves them. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>topicscope</groupId>
  <artifactId>pulsar-sandbox</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <properties>
    <pulsar.version>4.2.4</pulsar.version>
  </properties>
  <dependencyManagement>
    <dependencies>
      <!-- The versions of the libraries that this release was built with. -->
      <dependency>
        <groupId>org.apache.pulsar</groupId>
        <artifactId>pulsar</artifactId>
        <version>${pulsar.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>
  <dependencies>
    <dependency>
      <groupId>org.apache.pulsar</groupId>
      <artifactId>pulsar-broker</artifactId>
      <version>${pulsar.version}</version>
      <exclusions>
        <exclusion>
          <groupId>org.apache.logging.log4j</groupId>
          <artifactId>log4j-slf4j2-impl</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>2.0.17</version>
    </dependency>
  </dependencies>
</project>
