<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="text"/>
  <xsl:param name="nodes"/>
  <xsl:template match="/"><xsl:value-of select="concat(count($nodes), ':', $nodes[last()], ':', $nodes/@k)"/></xsl:template>
</xsl:stylesheet>
